"""Everything that was said about a pair."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Q

from assessments.agreement.confusion import grade_label
from assessments.latest import current
from assessments.models import Judgment, Source
from campaigns.models import Campaign


@dataclass(frozen=True)
class Entry:
    judgment: Judgment
    label: str
    # Neither changed nor undone since, and of the present text.
    is_current: bool


class History:
    """A pair's judgments, oldest first."""

    def __init__(self) -> None:
        self.entries: list[Entry] = []

    @property
    def people(self) -> list[Entry]:
        real = self._current(Judgment.Purpose.REAL)
        return [entry for entry in real if entry.judgment.source.kind == Source.Kind.PERSON]

    @property
    def ruling(self) -> Entry | None:
        return next(iter(self._current(Judgment.Purpose.ADJUDICATION)), None)

    def _current(self, purpose: str) -> list[Entry]:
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
        entry = Entry(
            judgment, label if grade is None else grade_label(grade, names), judgment.pk in now
        )
        found[judgment.topic_id, judgment.document].entries.append(entry)
    return found
