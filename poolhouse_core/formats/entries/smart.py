"""SMART: `.I 1` opens a record, and a dot and a letter alone on a line open a field."""

import re

from poolhouse_core.formats.entries.source import Entries, TextSource

_MARKER = re.compile(r"\.(?:I(?:[ \t]+(?P<id>\S+))?|(?P<field>[A-Z]))\s*")
_NAMES = {
    "T": "title",
    "W": "text",
    "A": "authors",
    "B": "source",
    "S": "source",
    "K": "keywords",
    "C": "categories",
    "M": "subject headings",
    "P": "publication type",
    "N": "note",
    "U": "docno",  # OHSUMED's qrels use this number, not the one after .I.
}
_CITATION_TABLE = "X"


def is_smart(source: TextSource) -> bool:
    return bool(re.match(r"\s*\.I\s", source.head))


def smart_entries(source: TextSource) -> Entries:
    fields: dict[str, list[str]] = {}
    field: list[str] = []
    start = size = 0
    for number, line in enumerate(source.lines(), 1):
        marker = _MARKER.fullmatch(line) if line[:1] == "." else None
        if marker and not marker["field"]:
            if fields:
                yield start, _joined(fields)
            field = []
            fields, start, size = {"id": [marker["id"] or ""], "text": field}, number, 0
        elif not fields and line.strip():
            raise source.error(
                number, "Text comes before the first .I line.", "Start each record with .I ID."
            )
        elif not marker:
            field.append(line)
            size += len(line) + 1
            source.check_length(start, size)
        elif (letter := marker["field"]) == _CITATION_TABLE:
            field = []
        else:
            field = fields.setdefault(_NAMES.get(letter, letter), [])
    if fields:
        yield start, _joined(fields)


def _joined(fields: dict[str, list[str]]) -> dict[str, str]:
    return {name: "\n".join(lines).strip() for name, lines in fields.items()}
