"""The pairs on which people's latest grades differ, and each pair's history."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import polars as pl
from django.db.models import Q

from assessments.agreement.study import grade_label, own_grades
from assessments.judgments.latest import PAIR, current, latest_grades
from assessments.models import Judgment, Source
from campaigns.models import Campaign


def judged_twice(grades: pl.DataFrame, threshold: int) -> pl.DataFrame:
    """Pairs with several grades: whether they `differ`, and whether that `crosses` relevance."""
    low, high = pl.col("low"), pl.col("high")
    return (
        grades.group_by(PAIR)
        .agg(votes=pl.len(), low=pl.min("grade"), high=pl.max("grade"), last_id=pl.max("id"))
        .filter(pl.col("votes") > 1)
        .with_columns(differ=low != high, crosses=(low < threshold) & (high >= threshold))
    )


def disagreements(campaign: Campaign) -> pl.DataFrame:
    """In the order of the queue, by topic and document. `adjudication` is null until adjudicated.

    A pair stays listed while it has an adjudication, so that this can be found and revised.
    """
    discounted = list(campaign.sources.filter(discounted=True).values_list("pk", flat=True))
    grades = own_grades(campaign, Source.Kind.PERSON).filter(~pl.col("source").is_in(discounted))
    adjudications = (
        latest_grades(campaign, Source.Kind.PERSON, Judgment.Purpose.ADJUDICATION.value)
        .filter(outdated=False)
        .select(*PAIR, adjudication="grade", adjudication_id="id")
    )
    return (
        judged_twice(grades, campaign.threshold)
        .join(adjudications, on=PAIR, how="full", coalesce=True)
        .filter(pl.col("differ") | pl.col("adjudication").is_not_null())
        .with_columns(judged_since=pl.col("last_id") > pl.col("adjudication_id"))
        .sort(PAIR)
    )


def by_topic(grades: pl.DataFrame, threshold: int) -> pl.DataFrame:
    """Topics with any disagreement, those with the most about relevance first."""
    return (
        judged_twice(grades, threshold)
        .group_by("topic")
        .agg(pl.col("differ", "crosses").sum(), pairs=pl.len())
        .filter(pl.col("differ") > 0)
        .with_columns(share=pl.col("crosses") / pl.col("pairs"))
        .sort("crosses", "differ", "topic", descending=[True, True, False])
    )


def narrowed(
    pairs: pl.DataFrame, *, settled: bool, topic: int | None, relevance_only: bool
) -> pl.DataFrame:
    pairs = pairs.filter(pl.col("adjudication").is_not_null() == settled)
    if topic is not None:
        pairs = pairs.filter(topic=topic)
    return pairs.filter("crosses") if relevance_only else pairs


def neighbours(
    queue: pl.DataFrame, topic: int, document: str
) -> tuple[tuple[int, str] | None, tuple[int, str] | None]:
    """The pairs before and after this one, wrapping around. It need not be in the queue itself."""
    same_topic = pl.col("topic") == topic
    earlier = (pl.col("topic") < topic) | (same_topic & (pl.col("document") < document))
    later = (pl.col("topic") > topic) | (same_topic & (pl.col("document") > document))
    others = pl.concat([queue.filter(later), queue.filter(earlier)]).select(PAIR)
    return (others.row(-1), others.row(0)) if others.height else (None, None)


@dataclass(frozen=True)
class HistoryEntry:
    judgment: Judgment
    label: str
    # Neither changed nor undone since, and of the present text.
    is_current: bool


class History:
    """A pair's judgments, oldest first."""

    def __init__(self) -> None:
        self.entries: list[HistoryEntry] = []

    @property
    def people(self) -> list[HistoryEntry]:
        real = self._current(Judgment.Purpose.REAL)
        return [entry for entry in real if entry.judgment.source.kind == Source.Kind.PERSON]

    @property
    def adjudication(self) -> HistoryEntry | None:
        return next(iter(self._current(Judgment.Purpose.ADJUDICATION)), None)

    def _current(self, purpose: str) -> list[HistoryEntry]:
        return [
            each for each in self.entries if each.is_current and each.judgment.purpose == purpose
        ]


def histories(
    campaign: Campaign, pairs: Iterable[tuple[int, str]]
) -> defaultdict[tuple[int, str], History]:
    """For a page's worth of (topic's primary key, document)."""
    names = dict(campaign.grades.values_list("value", "name"))
    wanted = set(pairs)
    judgments = Judgment.objects.filter(
        topic__in={topic for topic, _ in wanted}, document__in={document for _, document in wanted}
    )
    now = set(current(judgments).filter(Q(outdated=False)).values_list("pk", flat=True))
    found: defaultdict[tuple[int, str], History] = defaultdict(History)
    for judgment in judgments.select_related("source").order_by("pk"):
        grade = judgment.grade
        label = judgment.get_verdict_display().capitalize()
        entry = HistoryEntry(
            judgment, label if grade is None else grade_label(grade, names), judgment.pk in now
        )
        found[judgment.topic_id, judgment.document].entries.append(entry)
    return found
