"""How far the judging has come."""

from dataclasses import dataclass, replace

from django.db.models import Exists, OuterRef, Sum

from assessments.desk.session import median_seconds
from assessments.models import Desk, OfficialGrade, QueueItem, Tally
from assessments.queue.state import COLUMNS
from campaigns.models import Campaign


@dataclass(frozen=True)
class Summary:
    """Pairs of topics that are not excluded. The first five add up to `pooled`."""

    judged: int
    left: int
    held_back: int
    copies: int
    unjudgeable: int
    # More than `left` where pairs need several people.
    judgments_owed: int
    median_seconds: float | None
    # Pairs not yet judged whose official grade is, for now, a model's.
    model_only: int = 0

    @classmethod
    def of(cls, tally: Tally, seconds: float | None) -> "Summary":
        left = tally.open + tally.taken
        return cls(
            tally.judged, left, tally.held_back, tally.copy, tally.unjudgeable, tally.owed, seconds
        )

    @property
    def pooled(self) -> int:
        return self.judged + self.left + self.held_back + self.copies + self.unjudgeable

    @property
    def share_done(self) -> float | None:
        return self.judged / self.pooled if self.pooled else None

    @property
    def seconds_left(self) -> float | None:
        return None if self.median_seconds is None else self.median_seconds * self.judgments_owed


def summary(campaign: Campaign) -> Summary:
    counts = tallied(campaign)
    if not campaign.sources.filter(opted_in=True).exists():
        return counts
    pooled = QueueItem.objects.filter(topic=OuterRef("topic"), document=OuterRef("document"))
    by_model = OfficialGrade.objects.filter(
        Exists(pooled),
        topic__campaign=campaign,
        topic__excluded_because="",
        basis=OfficialGrade.Basis.MODEL,
    )
    return replace(counts, model_only=by_model.count())


def tallied(campaign: Campaign) -> Summary:
    """All but `model_only`, from one row per topic."""
    tallies = Tally.objects.filter(topic__campaign=campaign, topic__excluded_because="")
    total = Tally(**tallies.aggregate(**{name: Sum(name, default=0) for name in COLUMNS}))
    desks = Desk.objects.filter(source__campaign=campaign)
    recent = " ".join(desks.values_list("recent_seconds", flat=True))
    return Summary.of(total, median_seconds(recent))
