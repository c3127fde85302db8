"""Opting a model's labels in or out, discounting a person, and withdrawing an import."""

import polars as pl
from django.db.models import Q, QuerySet

from assessments.judgments.bulk import mark_changed, official_changes, record_grades
from assessments.judgments.derive import derive_topics
from assessments.judgments.sources import find_source, source_grades
from assessments.models import Judgment, Labeller, Source
from assessments.queue.assignments import hand_over
from campaigns.models import Campaign
from campaigns.storage.database import writing
from poolhouse_core.refusal import Refusal
from poolhouse_core.report import Progress, Report, counted, some_of, unwatched
from pooling.sampling.store import drop_imported_strata


def opt_model(
    *, campaign: Campaign, name: str, opted_in: bool, progress: Progress = unwatched
) -> Report:
    """An opted-in model's labels are official where no person and no import has a grade."""
    source = find_source(campaign, Source.Kind.MODEL, " ".join(name.split()))
    if not source:
        names = campaign.sources.filter(kind=Source.Kind.MODEL).values_list("name", flat=True)
        known = f"There are: {some_of(sorted(names))}. " if names else ""
        raise Refusal(
            f"No model is called {name}. {known}Add one with `poolhouse import NAME qrels FILE "
            "--model MODEL`."
        )
    progress("Working out the official grades")
    source_grades(source)  # Read ahead, so that the transaction has only to catch up.
    with official_changes(campaign) as changes, writing(campaign):
        labels = source_grades(source)
        if opted_in:
            _check_on_scale(source, labels)
        Source.objects.filter(pk=source.pk).update(opted_in=opted_in)
        mark_changed(labels)
        others = list(_other_prompts(source, opted_in).filter(opted_in=True))
        for other in others:
            Source.objects.filter(pk=other.pk).update(opted_in=False)
            mark_changed(source_grades(other))
    notes = [f"Those of {other}, from another prompt, are opted out." for other in others]
    effect = "now fill gaps in" if opted_in else "stay out of"
    return Report(f"The labels of {source} {effect} the official qrels. {changes}", notes=notes)


def _other_prompts(source: Source, opted_in: bool) -> QuerySet[Source]:
    """At most one prompt of a model is opted in, and the model's own name opts out all."""
    labeller = Labeller.objects.filter(source=source).first()
    others = source.campaign.sources.exclude(pk=source.pk)
    if not labeller or not (opted_in or source.name == labeller.model):
        return others.none()
    return others.filter(
        Q(labeller__model=labeller.model) | Q(name__startswith=f"{labeller.model} (import "),
        kind=Source.Kind.MODEL,
    )


def _check_on_scale(source: Source, labels: pl.DataFrame) -> None:
    scale = list(source.campaign.grades.values_list("value", flat=True))
    off_scale = labels.filter(~pl.col("grade").is_in(scale))["grade"]
    if off_scale.len():
        grades = some_of([str(grade) for grade in off_scale.unique().sort()])
        raise Refusal(
            f"{source} has {counted(off_scale.len(), 'label')} off the scale ({grades}). Add those "
            "grades to the scale, or import its file again with a grade mapping (--grades)."
        )


def discount_person(
    *, campaign: Campaign, name: str, discounted: bool, progress: Progress = unwatched
) -> Report:
    """A discounted person's grades stay on record, count for nothing, and are asked of others."""
    source = find_source(campaign, Source.Kind.PERSON, " ".join(name.split()))
    if not source:
        names = campaign.sources.filter(kind=Source.Kind.PERSON).values_list("name", flat=True)
        known = f"Choose from: {some_of(sorted(names))}." if names else "Nobody has, so far."
        raise Refusal(f"Nobody called {name} has judged in this campaign. {known}")
    progress("Working out the official grades")
    with official_changes(campaign) as changes, writing(campaign):
        Source.objects.filter(pk=source.pk).update(discounted=discounted)
        derive_topics(campaign, set(source.judgments.values_list("topic", flat=True).distinct()))
        if discounted and source.user:
            hand_over(campaign=campaign, leaver=source.user)
    if not discounted:
        return Report(f"The grades of {source} count again. {changes}")
    note = f"Their pooled pairs are back in the queue, and {source} is given no more."
    return Report(f"The grades of {source} no longer count. {changes}", notes=[note])


def withdraw_source(
    *, campaign: Campaign, source_id: int, progress: Progress = unwatched
) -> Report:
    """Undoes a source's grades. They stay in the history, and importing again restores them."""
    source = campaign.sources.get(pk=source_id)
    if source.user_id:
        raise Refusal(
            f"{source} has an account here, and revises their own grades at the desk. "
            "To set them all aside, discount them."
        )
    progress("Working out the official grades")
    source_grades(source)
    with official_changes(campaign) as changes, writing(campaign):
        grades = source_grades(source).with_columns(grade=None)
        record_grades(source, grades, Judgment.Verdict.UNDONE)
        mark_changed(grades)
        drop_imported_strata(campaign, source.pk)
        for labeller in Labeller.objects.filter(source=source):
            labeller.stop_automatic()
    return Report(f"Withdrew {counted(grades.height, 'grade')} of {source}. {changes}")
