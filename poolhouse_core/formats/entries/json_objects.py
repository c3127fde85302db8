"""JSON objects: one a line, spread over several lines, or in an array."""

import json
import re
from collections.abc import Iterator
from typing import Any

from poolhouse_core.formats.entries import Entries
from poolhouse_core.formats.entries.source import TextSource
from poolhouse_core.formats.json_stream import check_values

# Numbers stay as written, so that the id 1.10 is not 1.1. NaN is how pandas writes an empty cell.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None)
_BETWEEN_OBJECTS = re.compile(r"[\s,\[\]\ufeff]*")
_START = re.compile(r'\s*(\[\s*)?\{\s*["}\']')


def is_json(source: TextSource) -> bool:
    return bool(_START.match(source.head)) or source.file.suffix in (".json", ".jsonl")


def json_entries(source: TextSource) -> Entries:
    for line, value in json_objects(source):
        yield line, flatten(value)


def json_objects(source: TextSource) -> Iterator[tuple[int, dict[str, Any]]]:
    blocks = source.blocks()
    text, start, line = "", 0, 1
    while True:
        gap = _BETWEEN_OBJECTS.match(text, start)
        assert gap
        line += gap[0].count("\n")
        start = gap.end()
        try:
            value, end = _DECODER.raw_decode(text, start)
        except RecursionError:
            raise source.error(
                line, "The JSON is nested too deeply.", "Write one flat object a line."
            ) from None
        except json.JSONDecodeError as error:
            # No JSON token spans lines, so only a fault on the last line may be a cut-off object.
            cut_off = text.find("\n", error.pos) < 0
            if cut_off and (more := _at_least(len(text) - start, blocks)):
                source.check_length(line, len(text) - start)
                text, start = text[start:] + more, 0
                check_values(text, source.file, line)
                continue
            if start == len(text):
                return
            raise source.error(
                line + text[start : error.pos].rstrip().count("\n"),
                f"This is not valid JSON ({error.msg.removesuffix(' at').lower()}).",
                "Mend or remove the line. If it is the last, the file may have been cut short.",
            ) from None
        if not isinstance(value, dict):
            raise source.error(
                line, "This is not a JSON object.", 'Write each as {"id": "1", "text": "..."}.'
            )
        yield line, value
        line += text.count("\n", start, end)
        start = end


def flatten(value: dict[str, Any]) -> dict[str, str]:
    """Every value as text, with BEIR's `metadata` lifted to the top."""
    if isinstance(value.get("metadata"), dict):
        for name, item in value.pop("metadata").items():
            value.setdefault(name, item)
    for name, item in value.items():
        if type(item) is not str:
            value[name] = as_text(item)
    return value


def as_text(value: object) -> str:
    if value is None or value == {}:
        return ""
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "\n".join(value)
    if isinstance(value, list | dict | bool):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def _at_least(characters: int, blocks: Iterator[str]) -> str:
    """Doubling what is held keeps the work linear in the size of a long object."""
    taken = []
    for block in blocks:
        taken.append(block)
        characters -= len(block)
        if characters <= 0:
            break
    return "".join(taken)
