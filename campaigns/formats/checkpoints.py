"""Gathering a file's rows, with checks on the way for faults that no one block of them shows."""

from collections.abc import Callable, Iterable

import polars as pl

from campaigns.formats.pairs import repeated_hashes

# In memory. A file of ordinary size ends before this.
FIRST_BYTES = 2**24
CELL_BYTES = 16


def gathered(
    frames: Iterable[pl.DataFrame], check: Callable[[pl.DataFrame], pl.DataFrame]
) -> pl.DataFrame:
    """Whenever the rows held have doubled, `check` refuses them or gives those to keep.

    So a file never takes much more memory than its sound part needs. The caller checks the whole.
    """
    held: list[pl.DataFrame] = []
    size, checkpoint = 0, FIRST_BYTES
    for frame in frames:
        if size > checkpoint:
            held = [check(pl.concat(held))]
            size = _size(held[0])
            checkpoint = max(FIRST_BYTES, 2 * size)
        if frame.height:
            held.append(frame)
            size += _size(frame)
    return pl.concat(held) if held else pl.DataFrame()


def without_copies(rows: pl.DataFrame) -> pl.DataFrame:
    """For a table in which a line may be repeated any number of times."""
    cells = rows.drop("line")
    if not len(repeated_hashes(cells)):
        return rows
    return rows.unique(cells.columns, keep="first", maintain_order=True)


def _size(frame: pl.DataFrame) -> int:
    return int(frame.estimated_size()) + CELL_BYTES * frame.width * frame.height
