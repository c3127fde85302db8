"""Parquet files as grids. The header counts as line 1."""

from collections.abc import Iterator
from contextlib import contextmanager

import polars as pl

from campaigns.formats.files import InputFile
from campaigns.formats.grids.grid import (
    BATCH_ROWS,
    HEAD_ROWS,
    Grid,
    Row,
    fitted,
    in_slices,
    text_bytes,
)
from campaigns.formats.limits import Limit
from campaigns.formats.streams import refusing_damage


def parquet_grid(file: InputFile, limit: Limit) -> Grid:
    def frames(width: int) -> Iterator[pl.DataFrame]:
        line, size = 2, 0
        with _scan(file, limit) as table:
            for batch in table.collect_batches(chunk_size=BATCH_ROWS):
                cells = _cells(batch).with_row_index("line", line)
                size += text_bytes(cells)
                limit.check(size, file.name)
                yield from (fitted(part, width) for part in in_slices(cells))
                line += batch.height

    with _scan(file, limit) as table:
        first = table.head(HEAD_ROWS).collect()
        rows = [first.columns, *map(list, _cells(first).fill_null("").iter_rows())]
    return Grid([Row(line, row) for line, row in enumerate(rows, 1) if row], frames, named=True)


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


def _cells(frame: pl.DataFrame) -> pl.DataFrame:
    return pl.DataFrame([_text(column).alias(str(place)) for place, column in enumerate(frame)])


def _text(column: pl.Series) -> pl.Series:
    if column.dtype.is_nested():
        wrapped = column.alias("v").to_frame().to_struct().struct.json_encode()
        return wrapped.str.strip_prefix('{"v":').str.strip_suffix("}").replace("null", None)
    text = column.cast(pl.String)
    # pandas turns whole-number ids into floats as soon as one is missing.
    return text.str.strip_suffix(".0") if column.dtype.is_float() else text
