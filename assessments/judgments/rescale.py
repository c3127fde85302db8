"""Changing the scale of a campaign that has judgments, without changing what they say."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.db.models import Count, Q, QuerySet

from assessments.judgments.bulk import restate_judgments
from assessments.judgments.derive import derive_topics
from assessments.judgments.latest import current
from assessments.models import Judgment, OfficialGrade, ScaleChange, Source
from campaigns.models import Campaign
from campaigns.scale import RELEVANT, ScaleStep, check_steps, default_name_of_one, name_grades
from campaigns.storage.database import writing
from poolhouse_core.refusal import Refusal
from poolhouse_core.report import Report, counted


@dataclass(frozen=True)
class GradeUse:
    """A grade of the present scale, and what rests on it."""

    value: int
    name: str
    judgments: int
    # Of those, the ones given under this name here, and those that may reach the qrels.
    made_here: int
    counting: int
    # Lines of the qrels, and training or check items.
    official: int
    set_pairs: int


class RegradeNeeded(Refusal):
    """The new scale leaves in doubt what these grades mean."""

    def __init__(self, doubtful: Sequence[GradeUse], proposal: Mapping[int, int | None]) -> None:
        self.doubtful, self.proposal = doubtful, proposal
        lines = [
            f"Grade {use.value} ({use.name}) has {counted(use.judgments, 'judgment')}, and the "
            "new scale drops it or gives it another meaning."
            for use in doubtful
        ]
        example = ",".join(f"{use.value}={proposal[use.value] or 0}" for use in doubtful)
        fix = f"Nothing was changed. Say which grade each becomes, as in --regrade {example}."
        super().__init__("\n".join([*lines, fix]))


def grade_uses(campaign: Campaign) -> list[GradeUse]:
    counting = ~Q(source__kind=Source.Kind.MODEL) | Q(source__opted_in=True)
    judgments = current(Judgment.objects.filter(source__campaign=campaign)).values_list("grade")
    rows = judgments.annotate(
        total=Count("pk"),
        here=Count("pk", filter=Q(made_here=True)),
        counting=Count("pk", filter=counting),
    )
    counts = {grade: rest for grade, *rest in rows}
    official, set_pairs = (
        dict(rows.values_list("grade").annotate(Count("pk")))
        for rows in (_official(campaign), campaign.set_pairs)
    )
    return [
        GradeUse(
            value,
            name,
            *counts.get(value, (0, 0, 0)),
            *(c.get(value, 0) for c in (official, set_pairs)),
        )
        for value, name in campaign.grades.values_list("value", "name")
    ]


def change_scale(
    *,
    campaign: Campaign,
    steps: Sequence[ScaleStep],
    threshold: int,
    regrade: Mapping[int, int] | None = None,
) -> Report:
    """`regrade` says which new grade an old one becomes, where the names leave that in doubt."""
    regrade = regrade or {}
    with writing(campaign):
        campaign.refresh_from_db(fields=["threshold", "grades_named", "revision"])
        if not campaign.grades_named:
            name = default_name_of_one(threshold)
            steps = [
                each._replace(name=name) if each[:2] == (1, RELEVANT) else each for each in steps
            ]
        check_steps(steps, threshold)
        uses, names = grade_uses(campaign), {step.value: step.name for step in steps}
        if strays := [f"{old}={new}" for old, new in regrade.items() if new not in names]:
            raise Refusal(f"In {strays[0]}, the second grade must be on the new scale.")
        proposal = {use.value: _successor(use, names) for use in uses}
        doubtful = [use for use in uses if _in_doubt(campaign, use, uses, names, threshold)]
        if any(use.value not in regrade for use in doubtful):
            raise RegradeNeeded(doubtful, proposal)
        before = relevant_count(campaign)
        if moves := [[old, new] for old, new in {**proposal, **regrade}.items() if old != new]:
            ScaleChange.objects.create(campaign=campaign, revision=campaign.revision, moves=moves)
        name_grades(campaign=campaign, steps=steps, threshold=threshold)
        moved = _regrade(campaign, {old: new for old, new in regrade.items() if old != new})
        regraded = f"Regraded {counted(moved, 'judgment')}." * bool(moved)
        text = "Saved the scale.", regraded, effect_since(campaign, before)
        return Report(" ".join(filter(None, text)))


def relevant_count(campaign: Campaign) -> int:
    return _official(campaign).filter(grade__gte=campaign.threshold).count()


def effect_since(campaign: Campaign, relevant_before: int) -> str:
    if (now := relevant_count(campaign)) == relevant_before:
        return ""
    return f"Relevant pairs in the qrels went from {relevant_before:,} to {now:,}."


def as_graded_now(campaign: Campaign, grade: int, revision: int) -> int:
    """A grade that was chosen on a page of this revision, on today's scale."""
    changes = campaign.scale_changes.filter(revision__gte=revision).order_by("pk")
    for moves in changes.values_list("moves", flat=True):
        if (successor := dict(moves).get(grade, grade)) is None:
            raise Refusal("That grade has left the scale. Reload the page, and choose again.")
        grade = successor
    return grade


def _official(campaign: Campaign) -> QuerySet[OfficialGrade]:
    return OfficialGrade.objects.filter(topic__campaign=campaign, topic__excluded_because="")


def _successor(use: GradeUse, names: Mapping[int, str]) -> int | None:
    """The new grade of the same name, or else of the same number."""
    namesakes = (value for value, name in names.items() if name.casefold() == use.name.casefold())
    return next(namesakes, use.value if use.value in names else None)


def _in_doubt(
    campaign: Campaign,
    use: GradeUse,
    uses: Sequence[GradeUse],
    names: Mapping[int, str],
    threshold: int,
) -> bool:
    successor, old_values = _successor(use, names), {each.value for each in uses}
    if successor is None:
        return bool(use.counting or use.set_pairs)
    if successor != use.value:
        # Naming the numbers of imported qrels for the first time moves nothing.
        first_naming = not (campaign.grades_named or use.made_here) and successor in old_values
        return bool(use.judgments or use.set_pairs) and not (first_naming and use.value in names)
    crosses = (use.value >= threshold) != (use.value >= campaign.threshold)
    renamed = names[use.value].casefold() != use.name.casefold()
    return bool(use.made_here) and renamed and (crosses or old_values != set(names))


def _regrade(campaign: Campaign, grades: Mapping[int, int]) -> int:
    if not grades:
        return 0
    moved, topic_ids = restate_judgments(campaign, grades=grades)
    derive_topics(campaign, topic_ids)
    set_pairs = list(campaign.set_pairs.filter(grade__in=grades))
    for pair in set_pairs:
        pair.grade = grades[pair.grade or 0]
    campaign.set_pairs.bulk_update(set_pairs, ["grade"], batch_size=200)
    return moved
