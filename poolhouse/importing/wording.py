"""The readers' messages name command-line flags. On a page they name its fields."""

import re

from poolhouse_core.formats.files import InputFile

FIELDS = {
    "form": "Form",
    "columns": "Columns",
    "encoding": "Encoding",
    "sheet": "Sheet",
    "grades": "Grade mapping",
    "split-by-tag": "Split by tag",
    "split": "Split",
    "replace": "Replace",
    "repeats": "Repeated ids",
    "only": "Keep",
    "assessor": "Assessor",
    "model": "Model",
    "map-ids": "Map the ids",
    "keep-ids": "Keep them apart",
}
_TICKED = ("split-by-tag", "replace", "map-ids", "keep-ids")
_FLAG = re.compile(
    rf"(?:\b([Pp]ass|give) |(?<![\w/-]))--({'|'.join(FIELDS)})\b(?: '([^']*=[^']*)')?"
)


def mistaken(what: str, file: InputFile, kinds: list[str]) -> str:
    return f"{file.name} seems to hold {' or '.join(kinds[:2])}, not {what}."


def for_the_page(message: str) -> str:
    message = message.replace("see `poolhouse ids`", "the overview links to the mapping")
    return _FLAG.sub(_field, message)


def _field(match: re.Match[str]) -> str:
    initial, flag, quoted = match.groups()
    field = f"“{FIELDS[flag]}”"
    if initial:
        field = f"choose {field}" if flag in _TICKED else f"set {field} to"
        field = field[0].upper() + field[1:] if initial == "Pass" else field
    return f"{field} {quoted}" if quoted else field
