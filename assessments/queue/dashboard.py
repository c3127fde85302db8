"""The organizers' view of the judging: by topic, by assessor, and on training and check items."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from statistics import median

from django.db.models import Count, Exists, Max, OuterRef, Q

from assessments.judgments.latest import current
from assessments.judgments.sources import judges
from assessments.models import Claim, Judgment, OfficialGrade, QueueItem, SetPair, Source, Tally
from assessments.queue.assignments import assignments_in
from assessments.queue.progress import Summary
from campaigns.models import Campaign, Topic

# Fewer grades than this say little about a topic that is not finished.
ENOUGH_TO_FLAG = 10


@dataclass(frozen=True)
class TopicProgress:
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
        if not (self._has_enough_grades and self.pooled_graded):
            return None
        to_come = self.summary.pooled - self.summary.unjudgeable - self.pooled_graded
        return self.relevant + round(self.pooled_relevant / self.pooled_graded * to_come)

    @property
    def flag(self) -> str:
        if not self._has_enough_grades:
            return ""
        if not self.relevant:
            return "None found"
        return "Over a third relevant" if 3 * self.relevant > self.graded else ""

    @property
    def _has_enough_grades(self) -> bool:
        return self.graded >= ENOUGH_TO_FLAG or (self.graded > 0 and not self.summary.left)


def topic_rows(campaign: Campaign, seconds: float | None) -> list[TopicProgress]:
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
        TopicProgress(
            tally.topic,
            Summary.of(tally, seconds),
            sorted(names[tally.pk]),
            *counts.get(tally.pk, (0, 0, 0, 0)),
        )
        for tally in tallies.select_related("topic").order_by("topic")
    ]


@dataclass
class SetPairScore:
    answered: int = 0
    # Of those answered: how many have a known grade, and were given it, or at least were put
    # on its side of the threshold.
    known: int = 0
    exact: int = 0
    same_side: int = 0


def answers(campaign: Campaign, purpose: str) -> dict[SetPair, dict[Source, int | None]]:
    """Each set pair's latest grades. A real judgment made after a check was set answers it too."""
    pairs = campaign.set_pairs.filter(purpose=purpose)
    set_before = pairs.filter(
        topic=OuterRef("topic"), document=OuterRef("document"), created__lte=OuterRef("created")
    )
    judgments = Judgment.objects.filter(
        Exists(set_before),
        topic__in=pairs.values("topic"),
        document__in=pairs.values("document"),
        made_here=True,
        purpose__in=["training"] if purpose == "training" else ["check", "real"],
    )
    sources = campaign.sources.in_bulk()
    grades: defaultdict[tuple[int, str], dict[Source, int | None]] = defaultdict(dict)
    for topic_id, document, source_id, grade in (
        current(judgments).order_by("pk").values_list("topic", "document", "source", "grade")
    ):
        grades[topic_id, document][sources[source_id]] = grade
    return {
        pair: grades[pair.topic_id, pair.document]
        for pair in pairs.select_related("topic").order_by("topic", "document")
    }


def scores(
    campaign: Campaign, given: dict[SetPair, dict[Source, int | None]]
) -> dict[Source, SetPairScore]:
    found: defaultdict[Source, SetPairScore] = defaultdict(SetPairScore)
    for pair, grades in given.items():
        for source, grade in grades.items():
            score = found[source]
            score.answered += 1
            if grade is not None and pair.grade is not None:
                score.known += 1
                score.exact += grade == pair.grade
                score.same_side += (grade >= campaign.threshold) == (
                    pair.grade >= campaign.threshold
                )
    return dict(sorted(found.items(), key=lambda entry: entry[0].name.casefold()))


@dataclass
class AssessorRow:
    name: str
    is_member: bool
    discounted: bool = False
    # Current real judgments, by grade; None is "cannot judge".
    grades: Counter[int | None] = field(default_factory=Counter)
    median_seconds: float | None = None
    latest: datetime | None = None
    # The pairs that they have claimed, and the username for releasing them.
    claimed: int = 0
    username: str = ""
    checks: SetPairScore = field(default_factory=SetPairScore)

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
        rows[pk].username, rows[pk].claimed = username, count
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
