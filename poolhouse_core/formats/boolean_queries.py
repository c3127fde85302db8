"""Reading a Boolean query for each topic."""

from dataclasses import replace
from typing import NamedTuple

from poolhouse_core.formats import limits
from poolhouse_core.formats.entries import tabular
from poolhouse_core.formats.entries.source import EntryKind, TextSource, choose_format, listed
from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.headers import ColumnRole
from poolhouse_core.formats.options import DEFAULTS, ReadOptions
from poolhouse_core.formats.records import storable
from poolhouse_core.formats.topics import FORMATS, ROLES
from poolhouse_core.refusal import message


def _is_tsv(source: TextSource) -> bool:
    """A typed phrase looks like a quoted cell, but a program would quote ids or double marks."""
    lines = source.first_lines
    by_program = any('""' in line or line[0] == '"' or line.count('"') % 2 for line in lines)
    return ('\t"' in source.head and not by_program) or tabular.is_tsv(source)


QUERY_FORMATS = tuple(
    replace(format, recognises=_is_tsv) if format.name == "tsv" else format
    for format in FORMATS
    if format.name not in ("smart", "queries")
)
_HEADERS = (
    "booleanquery boolean booleansearch",
    "query querytext searchquery search",
    "text title",
)
KIND = EntryKind(
    "topic",
    (ROLES[0], ColumnRole("title", "Boolean query", _HEADERS)),
    needs=[("id",), ("title",)],
    name_columns=lambda rows: ["id", "title"],
)


class QueryRecord(NamedTuple):
    line: int
    topic: str
    text: str


def read_boolean_queries(file: InputFile, options: ReadOptions = DEFAULTS) -> list[QueryRecord]:
    """The formats are those of topics, with the query in the title's place."""
    source = TextSource(file, options, KIND, limits.FILE_BYTES)
    queries: dict[str, QueryRecord] = {}
    names: tuple[str, ...] = ()
    for line, entry in choose_format(source, QUERY_FORMATS).read(source):
        names = tuple(entry)
        values = {role: storable(entry[name]) for role, name in source.assign(names).items()}
        topic = source.checked_id(values.get("id"), names, line)
        if "title" not in values:
            cause = f"Topic {topic} has no query; it has {listed(names)}."
            raise source.error(
                line, cause, message("Name it query, or {pass --columns} title=NAME.")
            )
        query = QueryRecord(line, topic, values["title"].strip())
        if (first := queries.setdefault(topic, query)).text != query.text:
            cause = f"Topic {topic} already has another query, on line {first.line}."
            raise source.error(line, cause, "Keep one, or join them with OR.")
    source.check_named(names)
    if not any(query.text for query in queries.values()):
        raise source.error(None, "There are no queries in it.", "Write lines of ID<TAB>QUERY.")
    return list(queries.values())
