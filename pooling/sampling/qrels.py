"""Sampled qrels: the whole pool with its strata, with grades for the drawn pairs."""

from collections.abc import Iterator

import polars as pl

from poolhouse_core.ids.spaces import escaped
from pooling.sampling.design import KNOWN, PAIR

UNJUDGED = -1


def sampled_qrels(frame: pl.DataFrame, qrels: pl.DataFrame) -> pl.DataFrame:
    """topic, document, stratum and grade.

    The grade of a pair that could have been drawn and was not is left out: whoever searched for
    it or queued it thought it promising, so it is not representative of its stratum. A grade
    from outside the pool has a weight of 1.
    """
    pooled = frame.drop_nulls("stratum").select(*PAIR, "stratum", "drawn")
    grades = qrels.select(*PAIR, pl.col("grade").cast(pl.Int32)).filter(pl.col("grade") >= 0)
    return pooled.join(grades, on=PAIR, how="full", coalesce=True).select(
        *PAIR,
        pl.col("stratum").fill_null(KNOWN),
        grade=pl.when(pl.col("drawn").fill_null(True)).then("grade").fill_null(UNJUDGED),
    )


def sampled_lines(sampled: pl.DataFrame) -> Iterator[str]:
    """The five columns that NIST's sample_eval.pl reads."""
    lines = sampled.sort(PAIR).select(
        pl.format("{} 0 {} {} {}\n", *map(escaped, PAIR), "stratum", "grade")
    )
    for chunk in lines.iter_slices():
        yield "".join(chunk.to_series())
