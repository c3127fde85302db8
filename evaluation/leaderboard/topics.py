"""Per-topic statistics for the leaderboard, and excluding a topic from the scores."""

from typing import NamedTuple

import numpy as np
import polars as pl

from campaigns.models import Campaign
from campaigns.storage.database import writing
from campaigns.topics import natural_order, near_miss_note, save_topic
from evaluation.scores.context import ScoreContext
from poolhouse_core.measures import Measure
from poolhouse_core.refusal import Refusal
from poolhouse_core.tables import Table
from pooling.runs.runset import NEVER

LONGEST_REASON = 1000


class TopicRow(NamedTuple):
    topic: str
    title: str
    # Among the runs that the measure scores.
    median: float
    best: float
    judged: int
    relevant: int
    # Relevant documents that some run returned, at any rank.
    found: int

    @property
    def density(self) -> float | None:
        return self.relevant / self.judged if self.judged else None


def topic_rows(scoring: ScoreContext, measure: Measure) -> list[TopicRow]:
    """Each topic that has scores, hardest first."""
    scores, threshold = scoring.scores, scoring.scores.threshold
    values = scores.per_topic[measure][scores.runset.ranked | measure.is_set_measure]
    if not len(values):
        values = np.full((1, len(scores.topics)), np.nan)
    medians = np.median(values, axis=0).tolist()
    bests = (values.max(axis=0) if measure.higher_is_better else values.min(axis=0)).tolist()
    counts = scores.qrels.group_by("topic").agg(
        judged=(pl.col("grade") >= 0).sum(), relevant=(pl.col("grade") >= threshold).sum()
    )
    tallies = {key: (judged, relevant) for key, judged, relevant in counts.iter_rows()}
    rows = []
    for key, grades, median, best in zip(scores.topics, scores.grades, medians, bests, strict=True):
        returned = scores.runset[key].best_ranks != NEVER
        found = int((returned & (grades >= threshold)).sum())
        rows.append(TopicRow(key, scoring.titles.get(key, ""), median, best, *tallies[key], found))
    return sorted_rows(rows, "median", descending=not measure.higher_is_better)


def sorted_rows(rows: list[TopicRow], column: str, descending: bool) -> list[TopicRow]:
    by_id = sorted(rows, key=lambda row: natural_order(row.topic))
    if column == "topic":
        return by_id[::-1] if descending else by_id
    figures = np.array([getattr(row, column) for row in by_id], dtype=float)
    return [
        by_id[place] for place in np.argsort(-figures if descending else figures, kind="stable")
    ]


def topic_table(scoring: ScoreContext, measure: Measure, rows: list[TopicRow]) -> Table:
    columns = [
        f"{name} {measure}" if name in ("median", "best") else name for name in TopicRow._fields
    ]
    left_out = [
        [key, scoring.titles.get(key, ""), *[None] * (len(columns) - 2), reason]
        for key, reason in scoring.excluded.items()
    ]
    return Table([*columns, "excluded because"], [*([*row, ""] for row in rows), *left_out])


def exclude_topic(*, campaign: Campaign, key: str, reason: str) -> None:
    """Leave a topic out of the qrels, the scores and the queue. Its judgments stay."""
    reason = " ".join(reason.split())
    if not 0 < len(reason) <= LONGEST_REASON or "\0" in reason:
        raise Refusal(f"Say why topic {key} is excluded, in at most {LONGEST_REASON:,} characters.")
    _record_reason(campaign, key, reason)


def restore_topic(*, campaign: Campaign, key: str) -> None:
    _record_reason(campaign, key, "")


def _record_reason(campaign: Campaign, key: str, reason: str) -> None:
    with writing(campaign):
        if not (topic := campaign.topics.filter(key=key).first()):
            hint = near_miss_note(set(campaign.topics.values_list("key", flat=True)), [key])
            raise Refusal(f"There is no topic {key}. {hint or 'Check its id.'}")
        topic.excluded_because = reason
        save_topic(topic=topic)
