"""JSON objects: one a line, spread over several lines, or in an array."""

from collections.abc import Iterator
from typing import Any

from poolhouse_core.formats.entries.source import TEXT_LENGTH, Entries, TextSource
from poolhouse_core.formats.json_stream import OBJECT_START, decode_plain, open_json
from poolhouse_core.formats.records import as_text


def is_json(source: TextSource) -> bool:
    return bool(OBJECT_START.match(source.head)) or source.file.suffix in (".json", ".jsonl")


def json_entries(source: TextSource) -> Entries:
    for line, value in json_objects(source):
        yield line, flatten(value)


def json_objects(source: TextSource) -> Iterator[tuple[int, dict[str, Any]]]:
    file, encoding = source.file, source.options.encoding
    with open_json(file, encoding, source.size_limit, TEXT_LENGTH, decode_plain) as stream:
        for line, value in stream.records():
            if not isinstance(value, dict):
                fix = 'Write each as {"id": "1", "text": "..."}.'
                raise source.error(line, "This is not a JSON object.", fix)
            yield line, value


def flatten(value: dict[str, Any]) -> dict[str, str]:
    """Every value as text, with BEIR's `metadata` lifted to the top."""
    if isinstance(value.get("metadata"), dict):
        for name, item in value.pop("metadata").items():
            value.setdefault(name, item)
    for name, item in value.items():
        if type(item) is not str:
            value[name] = as_text(item)
    return value
