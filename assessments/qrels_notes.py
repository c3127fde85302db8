"""What is worth saying about qrels that were accepted."""

import polars as pl

from assessments.latest import PAIR
from campaigns.report import counted


def outranked_note(rows: pl.DataFrame, official: pl.DataFrame) -> list[str]:
    differing = rows.join(official, on=PAIR).filter(
        pl.col("grade") != pl.col("grade_right"), pl.col("grade") >= 0
    )
    if differing.is_empty():
        return []
    return [
        f"For {counted(differing.n_unique(PAIR), 'pair')} a grade given here is not the official "
        "one: adjudications and people's grades come first, then the file imported last. If each "
        "file is one person's work, import each with --assessor, and their median counts."
    ]
