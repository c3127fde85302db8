"""Text files as grids: cells between commas, semicolons, tabs, bars or blanks."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, pairwise
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from poolhouse_core.formats import limits
from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.grids.grid import HEAD_ROWS, Grid, GridRow, batched, cell_schema, fitted
from poolhouse_core.formats.limits import Limit
from poolhouse_core.ids.spaces import SPACE_SIGN, unescaped

if TYPE_CHECKING:
    from _csv import Reader

NEWLINE = ord("\n")
NO_BREAK_SPACE = "\N{NO-BREAK SPACE}".encode()
BYTE_ORDER_MARK = "\N{BYTE ORDER MARK}".encode()

BLANKS = re.compile("[ \t\N{NO-BREAK SPACE}]+")
QUOTED_WORD = re.compile('^"([^"]+)"$')
QUOTED_END = re.compile('^"?([^"]+)"?$')
QUOTED_CELL = re.compile(r'(?:^|\t)"((?:[^"]|"")*+)("(?=\t|$)|\Z)?', re.MULTILINE)
BLOCK_BYTES = 2**21
BLOCK_CELLS = 2**20
HEAD_LINES = 10_000
HEAD_BYTES = 2**20


def split(block: bytes, separator: str, width: int, first_line: int) -> pl.DataFrame:
    """One row for each line, empty or not, ignoring quotes. Every TREC run is read by this."""
    if not block.isascii():
        block = block.replace(BYTE_ORDER_MARK, b"")  # Left behind where files were joined.
    if separator == " ":
        block, separator = _singly_separated(block)
    # polars takes the width from the first line, and skips empty lines before it.
    first_row = separator.join(["-"] * width).encode() + b"\n"
    cells = pl.read_csv(
        first_row + block,
        has_header=False,
        separator=separator,
        quote_char=None,
        schema=cell_schema(width),
        truncate_ragged_lines=True,
    )
    # The reader's own row index would nearly double its cost. Columns that are chunked in
    # different ways would later be copied whole.
    return cells[1:].rechunk().with_row_index("line", first_line)


def _singly_separated(block: bytes) -> tuple[bytes, str]:
    if not block.isascii():
        block = block.replace(NO_BREAK_SPACE, b" ")
    separator = " " if b" " in block else "\t"
    if separator == " ":
        block = block.replace(b"\t", b" ")
    if _is_padded(block, separator.encode()):
        codes = np.frombuffer(block, np.uint8)
        kept = codes != ord(separator)
        after_word = codes[:-1] != NEWLINE
        after_word &= kept[:-1]
        kept[1:] |= after_word
        # polars filters ten times as fast as numpy does.
        block = pl.Series(codes).filter(pl.Series(kept)).to_numpy().tobytes()
    return block, separator


def _is_padded(block: bytes, blank: bytes) -> bool:
    """Whether a blank starts a line or follows another. Ten times as fast as `in` would be."""
    pairs = np.frombuffer(blank + blank + b"\n" + blank, np.uint16)
    for offset in (0, 1):
        view = memoryview(block)[offset:]
        codes = np.frombuffer(view, np.uint16, len(view) // 2)
        if any((codes == pair).any() for pair in pairs):
            return True
    return block.startswith(blank)


def first_lines(file: InputFile, encoding: str) -> list[str]:
    """Enough lines to recognise the file by. A very long one is cut short, and is the last."""
    lines: list[str] = []
    rows = size = 0
    with file.open(encoding) as content:
        while rows < HEAD_ROWS and len(lines) < HEAD_LINES and size < HEAD_BYTES:
            if not (line := content.readline(HEAD_BYTES)):
                break
            lines.append(line.decode(errors="ignore"))
            rows += bool(line.strip(b" \t\n,;")) and not line.startswith(b"#")
            size += len(line)
    return lines


def text_grids(file: InputFile, encoding: str, lines: list[str], limit: Limit) -> list[Grid]:
    """The file as each separator in its first lines would divide it; by blanks comes last."""
    sample = "".join(lines)
    grids = []
    for separator in "\t;,|":
        if separator in sample:
            head, quoted = _head(lines, separator)
            frames = partial(_frames, file, encoding, limit, separator, quoted)
            grids.append(Grid(head, frames, separator))
    return [*grids, _spaced_grid(file, encoding, lines, limit)]


def _spaced_grid(file: InputFile, encoding: str, lines: list[str], limit: Limit) -> Grid:
    texts = (BLANKS.sub(" ", line).strip(" \n") for line in lines)
    head = [GridRow(line, text.split(" ")) for line, text in enumerate(texts, 1) if text]
    grid = Grid(head, partial(_frames, file, encoding, limit, " ", False), " ")
    # R and some spreadsheets put quotation marks around every word, even between blanks.
    if all(any(map(QUOTED_WORD.match, row.cells)) for row in grid.rows):
        quoted = QUOTED_WORD
    # A spreadsheet that holds each line in one cell may put them around the line.
    elif all(QUOTED_WORD.match(" ".join(row.cells)) for row in grid.rows):
        quoted = QUOTED_END
    else:
        return grid

    def unquoted(width: int) -> Iterator[pl.DataFrame]:
        words = pl.exclude("line").str.replace(quoted.pattern, "$1")
        return (frame.with_columns(words) for frame in grid.frames(width))

    head = [GridRow(line, [quoted.sub(r"\1", cell) for cell in cells]) for line, cells in head]
    return Grid(head, unquoted, " ")


def _reader(lines: Iterable[str], separator: str, quoted: bool, strict: bool) -> "Reader":
    csv.field_size_limit(2**31 - 1)  # `_quoted_rows` limits the whole row.
    return csv.reader(
        lines,
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=strict,
    )


def quoted_cells(text: str) -> list[str] | None:
    """Of tab-separated text. None if it has no quoting, and some cell just starts with a quote."""
    cells = list(QUOTED_CELL.finditer(text))
    if any(cell[2] is None for cell in cells):
        return None
    # The last may be cut off by the end of the sample.
    return [cell[1] if cell[2] else "" for cell in cells]


def _head(lines: list[str], separator: str) -> tuple[list[GridRow], bool]:
    quoted = separator != "\t" or quoted_cells("".join(lines)) is not None
    reader = _reader(lines, separator, quoted, strict=False)
    head, line = [], 1
    try:
        for cells in reader:
            if any(stripped := [cell.strip() for cell in cells]):
                head.append(GridRow(line, stripped))
            line = reader.line_num + 1
    except csv.Error:
        pass  # Reported with its line if this turns out to be the separator.
    return head, quoted


def _frames(
    file: InputFile, encoding: str, limit: Limit, separator: str, quoted: bool, width: int
) -> Iterator[pl.DataFrame]:
    line = 1
    blocks = _of_few_lines(file.blocks(encoding, limit, BLOCK_BYTES), BLOCK_CELLS // width + 1)
    for block in blocks:
        if quoted and b'"' in block:
            # From here on a row may span lines, which only a CSV parser can follow.
            rest = chain([block], blocks)
            rows = _quoted_rows(file, rest, separator, line, limits.for_lines(limit))
            yield from batched(rows, width)
            return
        if separator == " " and (zero := block.find(b"\0")) >= 0:
            cause = "The line holds a zero byte, as a file does that was not written to its end."
            raise file.refusal(cause, "Save or copy it again.", line + block.count(b"\n", 0, zero))
        frame = split(block, separator, width, line)
        line += frame.height
        if separator == " " and not block.isascii() and SPACE_SIGN.encode() in block:
            frame = frame.with_columns(unescaped(pl.exclude("line")))
        yield frame if separator == " " else fitted(frame, width)


def _of_few_lines(blocks: Iterable[bytes], most: int) -> Iterator[bytes]:
    """A block of empty lines has a row for each byte, and every row has all its cells."""
    for block in blocks:
        codes = np.frombuffer(block, np.uint8)
        many = np.count_nonzero(codes == NEWLINE) > most
        cuts = (np.flatnonzero(codes == NEWLINE)[most:-1:most] + 1).tolist() if many else []
        yield from (block[start:end] for start, end in pairwise([0, *cuts, len(block)]))


def _quoted_rows(
    file: InputFile, blocks: Iterable[bytes], separator: str, first_line: int, longest: Limit
) -> Iterator[tuple[int, list[str]]]:
    def texts() -> Iterator[io.StringIO]:
        """Counts the blocks that go by while one row lasts."""
        size = 0
        for block in blocks:
            row = line
            yield io.StringIO(block.decode())
            size = size + len(block) if line == row else 0
            longest.check(size, file.name, line)

    reader = _reader(chain.from_iterable(texts()), separator, quoted=True, strict=True)
    line = first_line
    try:
        for cells in reader:
            yield line, cells
            line = first_line + reader.line_num
    except csv.Error:
        cause = "A cell starts with a quotation mark but does not end with one."
        fix = "Put quotation marks around the whole cell, and double those inside it."
        raise file.refusal(cause, fix, line) from None
