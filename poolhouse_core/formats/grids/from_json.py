"""JSON as a grid: `{topic: {document: value}}`, `{topic: [document]}`, or a record for each row."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, dropwhile, islice
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from poolhouse_core.formats import limits
from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.grids.grid import HEAD_ROWS, Grid, GridRow, batched, fitted, in_slices
from poolhouse_core.formats.headers import DOCUMENT, TOPIC, plain
from poolhouse_core.formats.json_stream import (
    OBJECT_START,
    WINDOW,
    JsonStream,
    Members,
    open_json,
)
from poolhouse_core.formats.limits import Limit
from poolhouse_core.formats.problems import quoted

NESTED = 'Write it as {"topic": {"document": number, ...}, ...}.'
HEAD_CELL = 2**12
HEAD_KEYS = 50


class Part(NamedTuple):
    """Some rows of one topic in nested JSON."""

    topic: str
    # The documents, then any values.
    columns: list[Sequence[str]]
    # How many characters of the file were read by then.
    end: int


def is_json(lines: list[str]) -> bool:
    """Also after a comment or a Markdown fence, so that those are reported as what is wrong."""
    text = "".join(dropwhile(lambda line: line.startswith(("#", "//", "```")), lines))
    return bool(OBJECT_START.match(text) or re.match(r"\s*\[\s*[\[{\]]", text))


def json_grid(file: InputFile, encoding: str, lines: list[str], limit: Limit) -> Grid:
    def json_lines() -> Iterator[tuple[int, Any]]:
        with open_json(file, encoding, limit) as stream:
            yield from stream.records()

    def one_value() -> Iterator[tuple[int, Any]]:
        with open_json(file, encoding, limit) as stream:
            if stream.peek() == "[":
                yield from ((0, stream.value()) for _ in stream.members())
            else:
                yield 1, stream.value()
            stream.take("")

    def parts() -> Iterator[Part]:
        with open_json(file, encoding, limit) as stream:
            yield from _parts(file, stream, opener)
            stream.take("")

    first, *others = (line.strip() for line in lines if line.strip())
    if others and first.startswith("{") and first.endswith("}") and others[0].startswith("{"):
        return _records(file, json_lines)
    with open_json(file, encoding, limit) as stream:
        has_members = stream.peek() == "{" and next(stream.members(), None) is not None
        opener = stream.peek() if has_members else ""
    return _nested(parts) if opener in ("{", "[") else _records(file, one_value)


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else "[...]" if isinstance(value, list) else "{...}"


def _records(file: InputFile, records: Callable[[], Iterator[tuple[int, Any]]]) -> Grid:
    def checked() -> Iterator[tuple[int, Members]]:
        for line, record in records():
            if not isinstance(record, Members):
                raise file.refusal("A record is not a JSON object.", NESTED, line or None)
            yield line, record

    def rows() -> Iterator[GridRow]:
        for line, record in checked():
            cells = dict(zip(*record, strict=True))
            yield GridRow(line, [_text(cells.get(key)) for key in keys])

    keys: dict[str, None] = {}
    for _, record in islice(checked(), HEAD_ROWS):
        keys |= dict.fromkeys(record.keys)
        limits.COLUMNS.check(len(keys), file.name)
    first = (GridRow(line, [cell[:HEAD_CELL] for cell in cells]) for line, cells in rows())
    head = [GridRow(0, list(keys)), *islice(first, HEAD_ROWS)] if keys else []
    return Grid(head, lambda width: batched(rows(), width), named=True)


def _parts(file: InputFile, stream: JsonStream, opener: str) -> Iterator[Part]:
    titles: list[str] = []
    for count, topic in enumerate(stream.members(), 1):
        limits.ROWS.check(count, file.name)
        if count <= HEAD_KEYS:
            titles.append(plain(topic))
            if TOPIC.places(titles) and DOCUMENT.places(titles):
                fix = 'Save it with orient="records", or as CSV.'
                raise file.refusal("The JSON holds a table column by column.", fix)
        if stream.peek() != opener:
            stream.value(any_length=False)  # A syntax error is the more useful one to report.
            raise file.refusal(f"Topic {quoted(topic)} is not written like the first.", NESTED)
        for piece in stream.pieces():
            *keys, leaves = piece if opener == "{" else [piece]
            if types := set(map(type, leaves)) - {str}:
                if types & {list, Members}:
                    raise file.refusal(f"Topic {quoted(topic)} is nested too deeply.", NESTED)
                leaves = list(map(_text, leaves))
            if leaves:
                yield Part(topic, [*keys, leaves], stream.place)


def _nested(parts: Callable[[], Iterator[Part]]) -> Grid:
    def frames(width: int) -> Iterator[pl.DataFrame]:
        return (fitted(part, width) for frame in _frames(parts()) for part in in_slices(frame))

    rows = ((topic, *row) for topic, cells, _ in parts() for row in zip(*cells, strict=True))
    head = [GridRow(0, [cell[:HEAD_CELL] for cell in row]) for row in islice(rows, HEAD_ROWS)]
    return Grid(head, frames, nested=True)


def _frames(parts: Iterator[Part]) -> Iterator[pl.DataFrame]:
    held: list[Part] = []
    for part in parts:
        held.append(part)
        if part.end > held[0].end + WINDOW * 2:
            yield _frame(held)
            held = []
    if held:
        yield _frame(held)


def _frame(parts: list[Part]) -> pl.DataFrame:
    # Gathered, so that a topic's id is held once and not for each row.
    places = np.repeat(np.arange(len(parts)), [len(part.columns[0]) for part in parts])
    columns = [pl.Series("0", [part.topic for part in parts], pl.String).gather(places)]
    for place, cells in enumerate(zip(*(part.columns for part in parts), strict=True), 1):
        columns.append(pl.Series(str(place), list(chain.from_iterable(cells)), pl.String))
    return pl.DataFrame(columns).with_columns(line=pl.lit(0, pl.UInt32))
