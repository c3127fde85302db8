"""Reading topics, in every format."""

import re
from dataclasses import dataclass
from itertools import islice

import polars as pl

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
from poolhouse_core.formats.headers import DOCUMENT, TOPIC, ColumnRole, plain
from poolhouse_core.formats.options import DEFAULTS, ReadOptions
from poolhouse_core.formats.pairs import tidy, topic_id
from poolhouse_core.formats.problems import quoted
from poolhouse_core.formats.records import TopicRecord, storable
from poolhouse_core.refusal import message

_IDS = (TOPIC.headers[0], "id", "num number no nr identifier requestid", "topic")
_TITLES = ("title topictitle", "text", "query querytext queries searchquery searchterms")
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
)
KIND = EntryKind(
    "topic",
    ROLES,
    needs=[("id",), ("title", "description")],
    name_columns=lambda rows: [role.name for role in ROLES[: len(rows[0])]],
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
    EntryFormat("csv", "CSV, or TSV with quoting", tabular.is_csv, tabular.table_entries, True),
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
    topics: dict[str, TopicRecord] = {}
    lines: dict[str, int] = {}
    unused: dict[str, None] = {}
    seen: dict[str, str] = {}
    for line, entry in format.read(source):
        names = tuple(entry)
        seen |= entry
        values = {role: entry.pop(name) for role, name in source.assign(names).items()}
        topic = _topic(values, names, format, source, line)
        unused.update((name, None) for name, text in entry.items() if text.strip())
        if topic.id not in topics:
            topics[topic.id], lines[topic.id] = topic, line
        elif topic == topics[topic.id]:
            source.note("Topics that are repeated word for word were read once.")
        else:
            raise source.error(
                line,
                f"Topic {topic.id} is already on line {lines[topic.id]}, with other text.",
                "Give each topic its own id.",
            )
    if not topics:
        raise source.error(None, "There are no topics in it.", "Check the file and its format.")
    source.check_named(seen)
    if unused:
        source.note(
            message("Left out: {}. To use one, {pass --columns} ROLE=NAME.", listed(list(unused)))
        )
    return TopicTable(list(topics.values()), format.name, source.notes)


def _topic(
    values: dict[str, str],
    names: tuple[str, ...],
    format: EntryFormat,
    source: TextSource,
    line: int,
) -> TopicRecord:
    texts = {role: storable(text).strip() for role, text in values.items()}
    id = texts.pop("id", None)
    if id is None and texts.get("title") and format.name in _MAY_LACK_IDS:
        _refuse_documents(names, source, line)
        source.note("With no ids in the file, each topic's id is its query, with _ for spaces.")
        id = pl.select(topic_id(tidy(pl.lit(texts["title"])))).item()
    id = source.checked_id(id, names, line)
    if id.startswith("#"):
        fix = "In qrels that marks a comment: remove it, in every file."
        raise source.error(line, f"The topic id {quoted(id)} starts with #.", fix)
    # Poolhouse's own export lists the topics that only qrels or runs have named.
    if not any(texts.values()) and not (format.name == "jsonl" and names == _EXPORTED):
        raise source.error(
            line,
            f"Topic {id} has no text; it has {listed(names)}.",
            message("Write its title, or say where that is with {--columns} title=NAME."),
        )
    if "title" not in texts:  # TREC-4's topics are descriptions alone.
        texts["title"] = texts.get("description") or texts["narrative"]
    return TopicRecord(id, **texts)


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
