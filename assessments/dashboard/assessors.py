from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from statistics import median

from django.db.models import Count, Max

from assessments.dashboard.set_pairs import Score, answers, scores
from assessments.latest import current
from assessments.models import Claim, Judgment, Source
from assessments.people import judges
from campaigns.models import Campaign


@dataclass
class AssessorRow:
    name: str
    is_member: bool
    discounted: bool = False
    # Real judgments that still stand, by grade; None is "cannot judge".
    grades: Counter[int | None] = field(default_factory=Counter)
    median_seconds: float | None = None
    latest: datetime | None = None
    # The pairs on their desk, and the name by which to free them.
    held: int = 0
    username: str = ""
    checks: Score = field(default_factory=Score)

    @property
    def judged(self) -> int:
        return self.grades.total()

    def mix(self, scale: list[int | None]) -> list[float | None]:
        return [self.grades[grade] / self.judged if self.judged else None for grade in scale]


def assessor_rows(campaign: Campaign) -> list[AssessorRow]:
    """Everyone who may judge or has judged, with imported judgments under their own name."""
    members = dict(judges(campaign).values_list("pk", "username"))
    people = campaign.sources.filter(kind=Source.Kind.PERSON)
    rows = {
        pk: AssessorRow(name, members.pop(user_id, None) is not None, discounted)
        for pk, name, user_id, discounted in people.values_list("pk", "name", "user", "discounted")
    }
    own = Judgment.objects.filter(source__in=people, purpose=Judgment.Purpose.REAL)
    for pk, grade, count in current(own).values_list("source", "grade").annotate(Count("pk")):
        rows[pk].grades[grade] = count
    here = Judgment.objects.filter(source__in=people, made_here=True)
    for pk, latest in here.values_list("source").annotate(Max("created")):
        rows[pk].latest = latest
    claims = Claim.objects.filter(source__in=people).values_list("source", "source__user__username")
    for pk, username, count in claims.annotate(Count("pk")):
        rows[pk].username, rows[pk].held = username, count
    seconds = defaultdict(list)
    for pk, taken in own.exclude(seconds=None).values_list("source", "seconds"):
        seconds[pk].append(taken or 0.0)
    for pk, times in seconds.items():
        rows[pk].median_seconds = median(times)
    for source, score in scores(campaign, answers(campaign, Judgment.Purpose.CHECK)).items():
        rows[source.pk].checks = score
    listed = [*rows.values(), *(AssessorRow(name, True) for name in members.values())]
    return sorted(
        (row for row in listed if row.is_member or row.judged), key=lambda row: row.name.casefold()
    )
