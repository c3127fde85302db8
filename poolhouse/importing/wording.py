"""On a page, a message names its options by the labels of the upload form's fields."""

from poolhouse_core.refusal import Option, parts_of

FIELDS = {
    "form": "Format",
    "columns": "Columns",
    "encoding": "Encoding",
    "sheet": "Sheet",
    "grades": "Grade mapping",
    "fractions": "Fractional ratings",
    "passages": "Passage separator",
    "sample": "Sample size",
    "by": "Sampling",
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
_WITHOUT_VALUE = ("split-by-tag", "replace", "map-ids", "keep-ids")


def for_the_page(text: str) -> str:
    return "".join(_field(part) if isinstance(part, Option) else part for part in parts_of(text))


def _field(option: Option) -> str:
    text = f"“{FIELDS[option.name]}”"
    if option.verb:
        text = f"choose {text}" if option.name in _WITHOUT_VALUE else f"set {text} to"
    if option.verb.istitle():
        text = text[0].upper() + text[1:]
    return f"{text} {option.value}" if option.value else text
