"""Rows of cells, whatever kind of file they come from and whatever they mean."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import polars as pl

HEAD_ROWS = 40
BATCH_ROWS = 20_000
BATCH_CHARACTERS = 2**23


class GridRow(NamedTuple):
    line: int
    cells: list[str]

    @property
    def width(self) -> int:
        """Without the empty cells at its end."""
        width = len(self.cells)
        while width and not self.cells[width - 1]:
            width -= 1
        return width

    @property
    def is_comment(self) -> bool:
        return self.cells[0].startswith("#")


@dataclass(frozen=True)
class Grid:
    # The first rows that are not empty, enough to recognise the file by.
    head: list[GridRow]
    # Given a width, streams every row: `line`, then that many cells as text, in columns named
    # "0", "1" and so on. An empty cell is null.
    frames: Callable[[int], Iterator[pl.DataFrame]]
    # " " stands for any run of spaces and tabs; None, for a file that is not delimited text.
    separator: str | None = None
    sheet: str | None = None
    # The first row is known to be a header, as in Parquet.
    named: bool = False
    # The file is nested JSON. Its rows have no lines, and are numbered 0.
    nested: bool = False

    @cached_property
    def rows(self) -> list[GridRow]:
        return [row for row in self.head if not row.is_comment]

    @cached_property
    def width(self) -> int:
        """The commonest width among the first rows; the greater on a tie."""
        counts = Counter(row.width for row in self.rows)
        return max(counts, key=lambda width: (counts[width], width), default=0)


def cell_schema(width: int) -> dict[str, type[pl.String]]:
    return {str(place): pl.String for place in range(width)}


def fitted(frame: pl.DataFrame, width: int) -> pl.DataFrame:
    """Cut or padded to `width` cells, with the space around each removed."""
    cells = (
        pl.col(name).str.strip_chars().replace("", None)
        if name in frame
        else pl.lit(None, pl.String).alias(name)
        for name in cell_schema(width)
    )
    return frame.select("line", *cells)


def text_bytes(frame: pl.DataFrame) -> int:
    """`estimated_size` counts a text once, however many cells share it."""
    texts = (column for column in frame if column.dtype == pl.String)
    return sum(
        int(column.str.len_bytes().fill_null(0).to_numpy().sum(dtype=int)) for column in texts
    )


def in_slices(frame: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """For a frame whose cells share texts, since any change to them makes a copy for each."""
    return frame.iter_slices(frame.height * BATCH_CHARACTERS // (text_bytes(frame) + 1) + 1)


def batched(rows: Iterable[tuple[int, list[str]]], width: int) -> Iterator[pl.DataFrame]:
    lines: list[int] = []
    cells: list[str] = []
    characters = 0
    padding = [""] * width
    for line, row in rows:
        lines.append(line)
        cells += (row[:width] + padding)[:width]
        # An empty cell takes memory too.
        characters += len("".join(row)) + 8 * width
        if len(lines) == BATCH_ROWS or characters > BATCH_CHARACTERS:
            yield _frame(lines, cells, width)
            lines, cells, characters = [], [], 0
    if lines:
        yield _frame(lines, cells, width)


def _frame(lines: list[int], cells: list[str], width: int) -> pl.DataFrame:
    columns = [pl.Series(str(place), cells[place::width], pl.String) for place in range(width)]
    return fitted(pl.DataFrame([pl.Series("line", lines, pl.UInt32), *columns]), width)
