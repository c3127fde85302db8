"""Noticing a column that tells runs apart, under a header that does not say so."""

import polars as pl

from campaigns.formats.roles import plain
from campaigns.formats.tables import Table

# Not among the role's own headers, since a "provider" may as well be each result's publisher.
RUN_HEADERS = (
    "provider searchprovider service searchservice enginename systemname modelname "
    "ranker method algorithm backend variant"
)
MOST_RUNS = 100


def is_run_header(title: str) -> bool:
    return plain(title) in RUN_HEADERS.split()


def possible_run_columns(table: Table) -> list[str]:
    """The unused columns, but for those that change from row to row, as a text or an id does."""
    samples = {column: table.sample(column) for column in table.others}
    return [column for column, cells in samples.items() if len(set(cells)) <= 10 + len(cells) // 2]


def find_run_column(table: Table, frame: pl.DataFrame) -> tuple[str, bool] | None:
    """Its header, and whether both that and the rows speak for it."""
    for column in (column for column in table.others if column in frame):
        # People write an engine once, above its results.
        rows = frame.with_columns(pl.col(column).forward_fill())
        if not 1 < (values := rows[column].drop_nulls().n_unique()) <= MOST_RUNS:
            continue
        title = table.others[column]
        by_header = is_run_header(title)
        by_rows = 4 * _clashes(rows, ["topic", column]) < _clashes(rows, ["topic"])
        # Any column with a value for each document would end the clashes too.
        if by_header or (by_rows and 2 * values <= rows["document"].n_unique()):
            return title, by_header and by_rows
    return None


def _clashes(frame: pl.DataFrame, key: list[str]) -> int:
    """The rows that do not fit one ranking for each key."""
    clash = ~pl.struct(*key, "document").is_first_distinct()
    if "rank" in frame:
        clash |= ~pl.struct(*key, "rank").is_first_distinct()
    if "score" in frame:
        clash |= pl.col("score").diff().over(key) > 0
    return int(frame.select(clash.sum()).item())
