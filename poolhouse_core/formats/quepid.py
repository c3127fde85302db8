"""What is particular to Quepid's CSV files."""

import re
from dataclasses import replace

import polars as pl

from poolhouse_core.formats.headers import SKIP, plain
from poolhouse_core.formats.options import ReadOptions
from poolhouse_core.formats.tables import InputTable

# In its detailed and snapshot files, every other column is a field of the document.
OWN_HEADERS = frozenset(
    [
        "teamname",
        "casename",
        "caseid",
        "snapshotname",
        "snapshottime",
        "querytext",
        "docposition",
        "rating",
        "score",
    ]
)
JUDGE_HEADER = re.compile(r"(judge|assessor|rater|annotator)(?!ment|d)\w+|anonymous")
DECIMAL = re.compile(r"-?\d+[.,]\d+")


def _headers(table: InputTable) -> list[str]:
    return [plain(cell) for cell in table.header.cells] if table.header else []


def has_fields(table: InputTable) -> bool:
    return {"caseid", "querytext", "docid"} <= set(_headers(table))


def with_own_roles(table: InputTable, options: ReadOptions) -> InputTable:
    """A product's field called model, score or position says nothing of the ranking."""
    named = {part.partition("=")[0].strip().lower() for part in options.columns}
    headers = _headers(table)
    if not has_fields(table) or "docposition" not in headers or "rank" in named:
        return table
    dropped = {"run", "score", "tag", "rank"} - named
    roles = [SKIP if role in dropped else role for role in table.columns]
    roles[headers.index("docposition")] = "rank"
    return replace(table, columns=tuple(roles))


def normalized(table: InputTable, frame: pl.DataFrame, is_book: bool = False) -> pl.DataFrame:
    """Undoes the doubling of quotation marks in unquoted cells, and gathers the fields."""
    is_basic = _headers(table)[:2] == ["query", "docid"] and (
        ("grade" in table.columns and _headers(table)[2:] == ["rating"]) or is_book
    )
    if not (is_basic or has_fields(table)):
        return frame
    frame = frame.with_columns(pl.col(pl.String).str.replace_all('""', '"', literal=True))
    fields = {
        title: pl.col(column).alias(title)
        for column, title in table.others.items()
        if plain(title) not in OWN_HEADERS
    }
    if fields and has_fields(table):
        return frame.with_columns(fields=pl.struct(*fields.values()).struct.json_encode())
    return frame


def judge_columns(table: InputTable) -> dict[str, str]:
    """Of a table with a column of grades for each judge, as a book's is: those and their names."""
    others = table.others
    if "grade" in table.columns:
        return {}
    named = {at: title for at, title in others.items() if JUDGE_HEADER.fullmatch(plain(title))}
    cells = [cell for column in others for cell in table.sample(column)]
    # Its ratings always have a decimal point, which tells them from ranks and clicks.
    is_book = _headers(table)[:2] == ["query", "docid"] and all(map(DECIMAL.fullmatch, cells))
    return others if is_book and cells else named


def one_row_per_judge(frame: pl.DataFrame, judges: dict[str, str]) -> pl.DataFrame:
    rest = [column for column in frame.columns if column not in (*judges, "judge")]
    rows = frame.unpivot(list(judges), index=rest, variable_name="judge", value_name="grade")
    # A pair that nobody has graded stays once, for its topic.
    is_kept = pl.col("grade").is_not_null() | (
        pl.col("grade").is_null().all().over("line") & pl.col("line").is_first_distinct()
    )
    named = rows.filter(is_kept).with_columns(pl.col("judge").replace(judges))
    return named.sort("line", maintain_order=True)
