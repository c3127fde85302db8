"""A campaign's grades, and which of them count as relevant."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from django.db.models import F

from campaigns.models import Campaign, Grade
from campaigns.storage.database import writing
from poolhouse_core.refusal import Refusal

MAX_GRADES = 128

RELEVANT = "Relevant"


class ScaleStep(NamedTuple):
    value: int
    name: str
    definition: str = ""


def name_grades(*, campaign: Campaign, steps: Sequence[ScaleStep], threshold: int) -> None:
    """Judgments stay as they are: `assessments.judgments.rescale` converts them."""
    check_steps(steps, threshold)
    with writing(campaign):
        campaign.grades.all().delete()
        Grade.objects.bulk_create(Grade(campaign=campaign, **step._asdict()) for step in steps)
        campaign.threshold, campaign.grades_named = threshold, True
        campaign.save(update_fields=["threshold", "grades_named"])
        _increment_revision(campaign)


def check_steps(steps: Sequence[ScaleStep], threshold: int) -> None:
    values = {step.value for step in steps}
    if len(values) < len(steps) or len({step.name.casefold() for step in steps}) < len(steps):
        raise Refusal("Two grades share a number or a name. Give each its own.")
    if len(steps) > MAX_GRADES:
        raise Refusal(f"A scale holds at most {MAX_GRADES} grades.")
    if not all(0 < len(step.name) <= 60 and abs(step.value) < 2**31 for step in steps):
        raise Refusal("Each grade needs a small whole number and a name of 1 to 60 characters.")
    _check_threshold(values, threshold)


def set_threshold(*, campaign: Campaign, threshold: int) -> None:
    with writing(campaign):
        if campaign.grades_named or threshold < 1:
            _check_threshold(campaign.grades.values_list("value", flat=True), threshold)
        campaign.threshold = threshold
        campaign.save(update_fields=["threshold"])
        if not campaign.grades_named:
            campaign.grades.filter(value=1).update(name=default_name_of_one(threshold))
            _increment_revision(campaign)


def default_name_of_one(threshold: int) -> str:
    return RELEVANT if threshold == 1 else "Grade 1"


def _increment_revision(campaign: Campaign) -> None:
    Campaign.objects.filter(pk=campaign.pk).update(revision=F("revision") + 1)


def _check_threshold(values: Collection[int], threshold: int) -> None:
    if not (any(0 <= v < threshold for v in values) and any(v >= threshold for v in values)):
        raise Refusal(
            f"With “relevant” starting at {threshold}, the scale needs a grade of at least "
            f"{threshold} and a lower one of 0 or more. Change the grades or the threshold."
        )


def extend_scale(campaign: Campaign, values: Collection[int]) -> list[str]:
    """Add grades to a scale that the organizer has not named. Returns the note that says so."""
    known = set(campaign.grades.values_list("value", flat=True))
    added = sorted(set(values) - known)
    if not added:
        return []
    if len(known) + len(added) > MAX_GRADES:
        raise Refusal(
            f"These grades would give the scale more than {MAX_GRADES} steps. "
            "Check which column holds the grade."
        )
    Grade.objects.bulk_create(
        Grade(campaign=campaign, value=value, name=f"Grade {value}") for value in added
    )
    _increment_revision(campaign)
    return [
        f"The scale gained {', '.join(map(str, added))}. Grades of {campaign.threshold} or more "
        "count as relevant; name the grades or change that under Settings, or with "
        "`poolhouse configure`."
    ]
