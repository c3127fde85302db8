"""Recording many judgments at once, and deriving what follows from them."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

import polars as pl
from django.db import connection

from assessments.judgments.derive import derive_later
from assessments.judgments.latest import PAIR, current, oldest_first
from assessments.judgments.qrels import official_qrels
from assessments.models import Judgment, Source
from campaigns.models import Campaign
from campaigns.storage.database import insert_rows

FIELDS = [
    *("topic_id", "document", "grade", "source_id", "purpose", "made_here", "verdict", "note"),
    *("found_by_search", "digest", "created"),
]


def record_grades(source: Source, rows: pl.DataFrame, verdict: str = "graded") -> None:
    """`rows` hold topic (a primary key), document, grade and maybe note."""
    values = [*PAIR, "grade", *["note"] * ("note" in rows)]
    for chunk in rows.select(values).sort(PAIR).iter_slices(50_000):
        names = ["topic_id", *values[1:]]
        insert_rows(Judgment, names, chunk.rows(), source_id=source.pk, verdict=verdict)


def mark_changed(pairs: pl.DataFrame) -> None:
    """Their topics' official grades and queues are derived when the qrels are next read."""
    derive_later(dict(pairs["topic"].value_counts().iter_rows()))


@dataclass
class QrelsChanges:
    """What some work did to the official qrels, known once it has ended."""

    qrels: pl.DataFrame
    new: int = 0
    changed: int = 0
    removed: int = 0

    def __str__(self) -> str:
        removed = f", {self.removed:,} removed" if self.removed else ""
        return f"Official grades: {self.new:,} new, {self.changed:,} changed{removed}."


@contextmanager
def official_changes(campaign: Campaign) -> Iterator[QrelsChanges]:
    """Goes around the transaction, so that nobody waits for the deriving and counting."""
    before = official_qrels(campaign).cast({"topic": pl.String})
    changes = QrelsChanges(before)
    yield changes
    changes.qrels = after = official_qrels(campaign).cast({"topic": pl.String})
    both = before.join(after, on=PAIR)
    changes.new, changes.removed = after.height - both.height, before.height - both.height
    changes.changed = both.filter(pl.col("grade") != pl.col("grade_right")).height


def restate_judgments(
    campaign: Campaign,
    *,
    documents: Mapping[str, str] | None = None,
    grades: Mapping[int, int] | None = None,
) -> tuple[int, set[int]]:
    """Returns how many judgments changed, and in which topics.

    The order of a pair's judgments decides between them, so those after a changed one are
    recorded again too.
    """
    documents, grades = documents or {}, grades or {}
    judgments = current(Judgment.objects.filter(source__campaign=campaign))
    touched: set[tuple[int, str]] = set()
    undone, again, count = [], [], 0
    for chunk in oldest_first(judgments, *FIELDS):
        for _, topic_id, document, grade, *rest, created in chunk:
            new = topic_id, documents.get(document, document), grades.get(grade, grade)
            if new != (topic_id, document, grade):
                touched.add(new[:2])
                count += 1
            if new[:2] in touched:
                again.append((*new, *rest, connection.ops.adapt_datetimefield_value(created)))
            if new[1] != document:
                undone.append((topic_id, document, None, *rest[:3], f"Now document {new[1]}."))
    insert_rows(Judgment, [*FIELDS[:6], "note"], undone, verdict=Judgment.Verdict.UNDONE)
    insert_rows(Judgment, FIELDS, again)
    return count, {topic_id for topic_id, _ in touched}
