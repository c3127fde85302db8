"""Workbooks and Parquet files as grids. A Parquet file's header counts as line 1."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

import polars as pl

from poolhouse_core.formats import limits
from poolhouse_core.formats.compression import refusing_damage
from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.grids.grid import (
    BATCH_ROWS,
    HEAD_ROWS,
    Grid,
    GridRow,
    fitted,
    in_slices,
    text_bytes,
)
from poolhouse_core.formats.limits import Limit

if TYPE_CHECKING:
    from fastexcel import ExcelReader

# Excel keeps 15 digits. Written with an exponent, a longer number cannot pass for an id.
LONG_NUMBER = 1e15
CELL_ADDRESS = re.compile(rb"""\br=["']([A-Z]{1,9})([0-9]{1,12})["']""")


def sheet_grids(file: InputFile, sheet: str | None) -> list[Grid]:
    import fastexcel  # Only here, to keep start-up short.

    with file.unpacked(limits.FILE_BYTES) as content:
        data = content.read()
    with refusing_damage(file.name):
        if data.startswith(b"PK"):
            _check_size(file, data)
        workbook = fastexcel.read_excel(data)
        names = [
            name
            for name in workbook.sheet_names
            if sheet is None or name.strip().casefold() == sheet.strip().casefold()
        ]
        if not names:
            fix = f"Its sheets are {', '.join(workbook.sheet_names)}."
            raise file.refusal(f"The workbook has no sheet called {sheet!r}.", fix)
        return [_grid(name, _cells(workbook, name)) for name in names]


def _check_size(file: InputFile, data: bytes) -> None:
    """A sheet is held whole, with room for every empty cell up to its farthest one."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        limits.FILE_BYTES.check(sum(entry.file_size for entry in archive.infolist()), file.name)
        for name in archive.namelist():
            if "worksheets/" not in name:
                continue
            rows = columns = 0
            with archive.open(name) as xml:
                carried = b""
                while piece := xml.read(2**20):
                    addresses = CELL_ADDRESS.findall(carried + piece)
                    rows = max([rows, *(int(row) for _, row in addresses)])
                    columns = max([columns, *map(_column_number, {at for at, _ in addresses})])
                    carried = piece[-32:]
            limits.SHEET_CELLS.check(rows * columns, file.name)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _cells(workbook: "ExcelReader", name: str) -> pl.DataFrame:
    load = partial(workbook.load_sheet, name, header_row=None, skip_rows=0)
    texts, numbers = load(dtypes="string").to_polars(), load(dtypes="float").to_polars()
    columns = []
    for place, (text, number) in enumerate(zip(texts, numbers, strict=True)):
        # As text a number is rounded to nine decimals, which would make close scores tie.
        rounded = (text.cast(pl.Float64, strict=False) != number).fill_null(False)
        cells = number.cast(pl.String).zip_with(rounded, text).alias(str(place))
        if (long := number.is_finite() & (number.abs() >= LONG_NUMBER)).any():
            # Only a cell that holds a number, and not digits as text, has a truth value.
            places = (long & load(dtypes="boolean").to_polars()[:, place].is_not_null()).arg_true()
            cells = cells.scatter(places, [f"{value:.16E}" for value in number.gather(places)])
        columns.append(cells)
    return fitted(pl.DataFrame(columns).with_row_index("line", 1), len(columns))


def _grid(name: str, cells: pl.DataFrame) -> Grid:
    def frames(width: int) -> Iterator[pl.DataFrame]:
        return fitted(cells, width).iter_slices(BATCH_ROWS)

    filled = cells.filter(pl.any_horizontal(False, pl.exclude("line").is_not_null()))
    head = [GridRow(line, row) for line, *row in filled.head(HEAD_ROWS).fill_null("").iter_rows()]
    return Grid(head, frames, sheet=name)


def parquet_grid(file: InputFile, limit: Limit) -> Grid:
    def frames(width: int) -> Iterator[pl.DataFrame]:
        line, size = 2, 0
        with _scan(file, limit) as table:
            for batch in table.collect_batches(chunk_size=BATCH_ROWS):
                cells = _text_cells(batch).with_row_index("line", line)
                size += text_bytes(cells)
                limit.check(size, file.name)
                yield from (fitted(part, width) for part in in_slices(cells))
                line += batch.height

    with _scan(file, limit) as table:
        first = table.head(HEAD_ROWS).collect()
        rows = [first.columns, *map(list, _text_cells(first).fill_null("").iter_rows())]
    return Grid([GridRow(line, row) for line, row in enumerate(rows, 1) if row], frames, named=True)


@contextmanager
def _scan(file: InputFile, limit: Limit) -> Iterator[pl.LazyFrame]:
    with refusing_damage(file.name), file.stored() as stored, file.unpacked(limit) as content:
        # Unless it is compressed as a whole, polars reads it in place, a part at a time.
        is_bare = stored.read(4) == b"PAR1"
        stored.seek(0)
        try:
            yield pl.scan_parquet(stored if is_bare else content.read())
        except pl.exceptions.PanicException as panic:
            raise ValueError(panic) from None


def _text_cells(frame: pl.DataFrame) -> pl.DataFrame:
    return pl.DataFrame([_text(column).alias(str(place)) for place, column in enumerate(frame)])


def _text(column: pl.Series) -> pl.Series:
    if column.dtype.is_nested():
        wrapped = column.alias("v").to_frame().to_struct().struct.json_encode()
        return wrapped.str.strip_prefix('{"v":').str.strip_suffix("}").replace("null", None)
    text = column.cast(pl.String)
    # pandas turns whole-number ids into floats as soon as one is missing.
    return text.str.strip_suffix(".0") if column.dtype.is_float() else text
