"""Recording many grades at once, and bringing up to date what follows from them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import polars as pl

from assessments.derive import derive_topics
from assessments.latest import PAIR
from assessments.models import Judgment, Source
from assessments.qrels import official_qrels
from campaigns.database import insert_rows
from campaigns.models import Campaign


def record_grades(source: Source, rows: pl.DataFrame, verdict: str = "graded") -> None:
    """`rows` hold topic (a primary key), document and grade."""
    for chunk in rows.select(*PAIR, "grade").sort(PAIR).iter_slices(50_000):
        names = ["topic_id", "document", "grade"]
        insert_rows(Judgment, names, chunk.rows(), source_id=source.pk, verdict=verdict)


def settle(campaign: Campaign, pairs: pl.DataFrame) -> None:
    """The official grades and the judging queue, in the transaction that changed these pairs."""
    derive_topics(campaign, pairs["topic"].unique().to_list())


@dataclass
class Changes:
    """What some work did to the official qrels, known once it has ended."""

    qrels: pl.DataFrame
    new: int = 0
    changed: int = 0
    removed: int = 0

    def __str__(self) -> str:
        removed = f", {self.removed:,} removed" if self.removed else ""
        return f"Official grades: {self.new:,} new, {self.changed:,} changed{removed}."


@contextmanager
def official_changes(campaign: Campaign) -> Iterator[Changes]:
    """Goes around the transaction, so that nobody waits for the counting."""
    before = official_qrels(campaign).cast({"topic": pl.String})
    changes = Changes(before)
    yield changes
    changes.qrels = after = official_qrels(campaign).cast({"topic": pl.String})
    both = before.join(after, on=PAIR)
    changes.new, changes.removed = after.height - both.height, before.height - both.height
    changes.changed = both.filter(pl.col("grade") != pl.col("grade_right")).height
