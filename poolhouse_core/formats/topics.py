"""Reading topics, in every format."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from poolhouse_core.formats import limits
from poolhouse_core.formats.entries import markup, smart, tabular
from poolhouse_core.formats.entries.json_objects import flatten, is_json, json_objects
from poolhouse_core.formats.entries.smart import smart_entries
from poolhouse_core.formats.entries.source import (
    Entries,
    EntryFormat,
    EntryKind,
    TextSource,
    choose_format,
    listed,
)
from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.headers import DOCUMENT, QUERY, TOPIC, ColumnRole, plain
from poolhouse_core.formats.json_layouts import layout_for
from poolhouse_core.formats.options import DEFAULTS, ReadOptions
from poolhouse_core.formats.problems import quoted
from poolhouse_core.formats.records import TopicRecord, as_text, storable
from poolhouse_core.formats.topic_rows import TopicRows, Wording
from poolhouse_core.refusal import message

_IDS = (TOPIC.headers[0], "id", "num number no nr identifier requestid", "topic")
_TITLES = (
    "title topictitle",
    "text",
    "query querytext queries searchquery searchterms",
    "searchterm userquery topqueries",
)
_DESCRIPTIONS = ("description desc topicdescription", "question", "informationneed need")
ROLES = (
    ColumnRole("id", "Topic id", _IDS),
    ColumnRole(
        "title", "Title or query", (*_TITLES, "content contents", "question", "keywords", "topic")
    ),
    ColumnRole("description", "Description", (*_DESCRIPTIONS, "text", "summary")),
    ColumnRole(
        "narrative", "Narrative", ("narrative narr topicnarrative", "subtopics", "background")
    ),
    ColumnRole(
        "weight",
        "Frequency or weight",
        (
            "weight",
            "frequency freq",
            "count",
            "searches searchcount querycount",
            "volume",
            "impressions",
        ),
    ),
)


def _name_columns(rows: list[list[str]]) -> list[str]:
    is_counted = all(len(row) == 2 and row[1].strip().isdecimal() for row in rows)
    if is_counted and any(" " in row[0].strip() for row in rows):
        return ["title", "weight"]
    return [role.name for role in ROLES[:4][: len(rows[0])]]


KIND = EntryKind(
    "topic",
    ROLES,
    needs=[("id",), ("title", "description")],
    name_columns=_name_columns,
)

_TOPIC_TAG = re.compile(r"<(top|topic|query|question|inex_topic)(\s[^<>]*)?>", re.IGNORECASE)
_LABELS = {
    "num": "Number|Topic",
    "title": "Topic|Title",
    "desc": "Description",
    "narr": "Narrative",
}
_LANGUAGE_PREFIX = re.compile(r"^[a-z]{1,2}-(?=title|desc|narr)")

# The id holds a digit, or a bare list of queries would lose its first words.
_ID_AND_TEXT = re.compile(r"\s*+(?=[^\s:,;]*\d)([^\s:,;]++)(?:\s*[:,;]|\s)(.*)")
_PRIORITY = re.compile(r"[1-4]:")

_EXPORTED = ("id", "title", "description", "narrative")
_MAY_LACK_IDS = ("sheet", "csv", "queries")
_TABLES = ("sheet", "csv", "tsv", "jsonl")
_LAYOUT_HEADERS = ("topic id", "query", "information need", "narrative", "application")


def is_tagged(source: TextSource) -> bool:
    """TREC's SGML, or the XML of later tracks, CLEF, FIRE and NTCIR."""
    return bool(re.match(r"\s*<[?!A-Za-z]", source.head) and _topic_tag(source))


def tagged_entries(source: TextSource) -> Entries:
    for record in markup.records(source, _topic_tag(source) or "top"):
        entry: dict[str, str] = {}
        subtopics: list[str] = []
        for name, text in markup.elements(record.body, unclosed=True):
            name = _LANGUAGE_PREFIX.sub("", name) or "content"
            text = _unwrapped(_unlabelled(name, text))
            if name == "subtopic":
                subtopics.append(f"{len(subtopics) + 1}. {text}")
            elif text:
                entry[name] = f"{entry[name]}\n{text}" if name in entry else text
        if subtopics:
            entry["subtopics"] = "\n".join(subtopics)
        yield record.line, record.attributes | entry


def _topic_tag(source: TextSource) -> str | None:
    found = _TOPIC_TAG.search(markup.without_comments(source.head))
    return found[1] if found else None


def _unlabelled(name: str, text: str) -> str:
    if name not in _LABELS:
        return text
    return re.sub(rf"(?i)^({_LABELS[name]})[ \t]*(:|\n)", "", text)


def _unwrapped(text: str) -> str:
    paragraphs = re.split(r"\n\s*\n", text.strip())
    return "\n\n".join(" ".join(paragraph.split()) for paragraph in paragraphs)


def is_table(source: TextSource) -> bool:
    """Also a query log, whatever its name: it has no ids to be known by."""
    headers = re.split("[\t,;|]", source.first_lines[0]) if source.first_lines else []
    is_log = len(headers) > 1 and not re.search(r"\d", headers[0]) and any(map(_is_query, headers))
    return is_log or tabular.is_csv(source)


def is_lines(source: TextSource) -> bool:
    lines = source.first_lines
    return 10 * sum(bool(_ID_AND_TEXT.fullmatch(line)) for line in lines) > 8 * len(lines)


def line_entries(source: TextSource) -> Entries:
    # The 2009 Million Query track wrote id:priority:text.
    first = [_ID_AND_TEXT.fullmatch(line) for line in source.first_lines]
    prioritised = len(first) > 1 and all(found and _PRIORITY.match(found[2]) for found in first)
    for number, line in enumerate(source.lines(), 1):
        if found := _ID_AND_TEXT.fullmatch(line):
            text = _PRIORITY.sub("", found[2], count=1) if prioritised else found[2]
            yield number, {"id": found[1], "title": text}
        elif line.strip():
            raise source.error(number, "The line does not begin with an id.", "Write it as 7:text.")


def is_query_list(source: TextSource) -> bool:
    return bool(source.first_lines) and plain(source.first_lines[0]) in ("query", "queries")


def query_entries(source: TextSource) -> Entries:
    lines = ((number, line) for number, line in enumerate(source.lines(), 1) if line.strip())
    for number, line in islice(lines, is_query_list(source), None):
        yield number, {"title": line}


def smart_topic_entries(source: TextSource) -> Entries:
    for line, entry in smart_entries(source):
        if entry["id"] == "0" and not entry["text"]:
            continue  # Some copies of CACM end with this marker.
        yield line, {name: " ".join(text.split()) for name, text in entry.items()}


def json_topic_entries(source: TextSource) -> Entries:
    """Also one object from each id to its topic, and one that wraps a list of topics."""
    file, encoding = source.file, source.options.encoding
    if layout := layout_for("topics", file, source.options):
        headers = [each for each in layout.columns if each in _LAYOUT_HEADERS]
        # A list of results or ratings has a row for each, but the query comes once.
        is_log, last = not layout.lists, None
        for line, row in layout.rows(file, encoding):
            if (entry := {name: as_text(row[name]) for name in headers}) != last or is_log:
                yield line, dict(last := entry)
        return
    for line, value in json_objects(source):
        lists = [item for item in value.values() if _is_objects(item)]
        named = source.assign(tuple(value))
        if len(lists) == 1 and "title" not in named:
            yield from ((line, flatten(topic)) for topic in lists[0])
        elif named or not any(re.search(r"\d", key) for key in value):
            yield line, flatten(value)
        else:
            for id, topic in value.items():
                fields = topic if isinstance(topic, dict) else {"title": topic}
                yield line, flatten({"id": id} | fields)


def _is_objects(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(type(item) is dict for item in value)


FORMATS = (
    EntryFormat(
        "sheet", "Excel, OpenDocument or Parquet", tabular.is_workbook, tabular.table_entries
    ),
    EntryFormat("trec", "TREC SGML or XML", is_tagged, tagged_entries),
    EntryFormat("jsonl", "JSON Lines or JSON", is_json, json_topic_entries),
    EntryFormat("smart", "SMART (.I, .W)", smart.is_smart, smart_topic_entries),
    EntryFormat("tsv", "Tab-separated, no quoting", tabular.is_tsv, tabular.tsv_entries, True),
    EntryFormat("csv", "CSV, or TSV with quoting", is_table, tabular.table_entries, True),
    EntryFormat("lines", "id:text on each line", is_lines, line_entries, True),
    EntryFormat("queries", "A query on each line, no ids", is_query_list, query_entries),
)


@dataclass(frozen=True)
class TopicTable:
    """The topics keep the file's order, which is all that Cranfield's qrels know them by."""

    topics: list[TopicRecord]
    format: str
    notes: list[str]


def read_topics(file: InputFile, options: ReadOptions = DEFAULTS) -> TopicTable:
    source = TextSource(file, options, KIND, limits.FILE_BYTES)
    format = choose_format(source, FORMATS)
    log = TopicRows(source, has_segments=format.name in _TABLES)
    seen: dict[str, str] = {}
    for line, entry in format.read(source):
        names = tuple(entry)
        seen |= entry
        values = {role: entry.pop(name).strip() for role, name in source.assign(names).items()}
        weight = values.pop("weight", "")
        if "id" not in values and _is_named_by_query(names, format, source, line):
            if values["title"]:
                log.add(line, _topic("", values), weight, entry)
            else:
                source.note("Rows with an empty query were left out.")
        else:
            log.add(line, _checked_topic(values, names, format, source, line), weight, entry)
    topics = log.merged()
    if not topics:
        raise source.error(None, "There are no topics in it.", "Check the file and its format.")
    source.check_named(seen)
    return TopicTable(topics, format.name, source.notes)


def _is_named_by_query(
    names: tuple[str, ...], format: EntryFormat, source: TextSource, line: int
) -> bool:
    roles = source.assign(names)
    title = roles.get("title")
    if not title or not (format.name in _MAY_LACK_IDS or "weight" in roles or _is_query(title)):
        return False
    _refuse_documents(names, source, line)
    return True


@lru_cache(256)
def _is_query(header: str) -> bool:
    return bool(QUERY.places([plain(header)])) or plain(header) in _TITLES[-1].split()


def _checked_topic(
    values: dict[str, str],
    names: tuple[str, ...],
    format: EntryFormat,
    source: TextSource,
    line: int,
) -> Wording:
    given = values.pop("id", None)
    id = source.checked_id(given and storable(given), names, line)
    if id.startswith("#"):
        fix = "In qrels that marks a comment: remove it, in every file."
        raise source.error(line, f"The topic id {quoted(id)} starts with #.", fix)
    if " " in id and values.get("title", "").isdecimal():
        raise source.error(
            line,
            f"The id {quoted(id)} and the title {values['title']} look like a query and its count.",
            message("Name the columns, as in {--columns} title,weight."),
        )
    # Poolhouse's own export lists the topics that only qrels or runs have named.
    if not any(values.values()) and not (format.name == "jsonl" and names[:4] == _EXPORTED):
        raise source.error(
            line,
            f"Topic {id} has no text; it has {listed(names)}.",
            message("Write its title, or say where that is with {--columns} title=NAME."),
        )
    if "title" not in values:  # TREC-4's topics are descriptions alone.
        values["title"] = values.get("description") or values["narrative"]
    return _topic(id, values)


def _topic(id: str, values: dict[str, str]) -> Wording:
    return id, *(storable(values.get(role, "")).strip() for role in _EXPORTED[1:])


def _refuse_documents(names: tuple[str, ...], source: TextSource, line: int) -> None:
    """A corpus has titles too, and each would become a topic."""
    if source.options.columns or source.assign(names)["title"].casefold() != "title":
        return
    if places := DOCUMENT.places([plain(name) for name in names]):
        raise source.error(
            line,
            f"There is no topic id, and {quoted(names[places[0]])} suggests a file of documents.",
            message(
                "Import it as documents, or name the topics' column with {--columns} title=NAME."
            ),
        )
