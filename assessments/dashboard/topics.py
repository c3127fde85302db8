from collections import defaultdict
from dataclasses import dataclass

from django.db.models import Count, Exists, OuterRef, Q

from assessments.assignments import assignments_in
from assessments.models import OfficialGrade, QueueItem, Tally
from assessments.progress import Summary
from campaigns.models import Campaign, Topic

# Fewer grades than this say little of a topic that is not finished.
ENOUGH_TO_FLAG = 10


@dataclass(frozen=True)
class TopicRow:
    topic: Topic
    summary: Summary
    assessors: list[str]
    # Lines of the qrels that do not wait to be judged.
    graded: int
    relevant: int
    # The same among the pooled pairs.
    pooled_graded: int
    pooled_relevant: int

    @property
    def share_relevant(self) -> float | None:
        return self.relevant / self.graded if self.graded else None

    @property
    def relevant_expected(self) -> int | None:
        """The order is random, so the pairs judged are a fair sample of those to come."""
        if not (self._telling and self.pooled_graded):
            return None
        to_come = self.summary.pooled - self.summary.unjudgeable - self.pooled_graded
        return self.relevant + round(self.pooled_relevant / self.pooled_graded * to_come)

    @property
    def flag(self) -> str:
        if not self._telling:
            return ""
        if not self.relevant:
            return "None found"
        return "Over a third relevant" if 3 * self.relevant > self.graded else ""

    @property
    def _telling(self) -> bool:
        return self.graded >= ENOUGH_TO_FLAG or (self.graded > 0 and not self.summary.left)


def topic_rows(campaign: Campaign, seconds: float | None) -> list[TopicRow]:
    """One for each pooled topic that is not excluded."""
    tallies = Tally.objects.filter(topic__campaign=campaign, topic__excluded_because="")
    grades = OfficialGrade.objects.filter(
        topic__in=tallies.values("topic"), grade__gte=0, outdated=False
    ).exclude(basis=OfficialGrade.Basis.MODEL)
    relevant = Q(grade__gte=campaign.threshold)
    pooled = Q(
        Exists(QueueItem.objects.filter(topic=OuterRef("topic"), document=OuterRef("document")))
    )
    rows = grades.values_list("topic").annotate(
        graded=Count("pk"),
        relevant=Count("pk", filter=relevant),
        pooled_graded=Count("pk", filter=pooled),
        pooled_relevant=Count("pk", filter=relevant & pooled),
    )
    counts = {pk: figures for pk, *figures in rows}
    names = defaultdict(list)
    for pk, name in assignments_in(campaign).values_list("topic", "user__username"):
        names[pk].append(name)
    return [
        TopicRow(
            tally.topic,
            Summary.of(tally, seconds),
            sorted(names[tally.pk]),
            *counts.get(tally.pk, (0, 0, 0, 0)),
        )
        for tally in tallies.select_related("topic").order_by("topic")
    ]
