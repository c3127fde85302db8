"""Reading the official qrels."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import polars as pl

from assessments.models import OfficialGrade
from campaigns.database import in_chunks
from campaigns.models import Campaign

SCHEMA = {
    "topic": pl.Int64,
    "document": pl.String,
    "grade": pl.Int32,
    "basis": pl.String,
    "outdated": pl.Boolean,
}
# Of a line of the qrels: it spares its pair from being judged.
IS_FIRM = (pl.col("basis") != OfficialGrade.Basis.MODEL.value) & ~pl.col("outdated")


def official_qrels(campaign: Campaign, topics: Mapping[int, str] | None = None) -> pl.DataFrame:
    """The fields of SCHEMA, for `topics` (primary key to id), or all not excluded."""
    if topics is None:
        topics = dict(campaign.topics.filter(excluded_because="").values_list("pk", "key"))
    rows = [
        row
        for chunk in in_chunks(list(topics))
        for row in OfficialGrade.objects.filter(topic__in=chunk).values_list(*SCHEMA)
    ]
    return qrels_frame(rows, topics)


def qrels_frame(rows: Sequence[tuple[Any, ...]], topics: Mapping[int, str]) -> pl.DataFrame:
    """From database rows that start with SCHEMA's fields."""
    if not rows:
        return pl.DataFrame(schema=pl.Schema(SCHEMA | {"topic": pl.String}))
    columns = list(zip(*rows, strict=True))[: len(SCHEMA)]
    frame = pl.DataFrame(columns, schema=pl.Schema(SCHEMA), orient="col")
    return frame.with_columns(pl.col("topic").replace_strict(topics, return_dtype=pl.String))


def trec_lines(qrels: pl.DataFrame) -> Iterator[str]:
    lines = qrels.sort("topic", "document").select(
        pl.format("{} 0 {} {}\n", "topic", "document", "grade")
    )
    for chunk in lines.iter_slices():
        yield "".join(chunk.to_series())
