"""Each label with its model, prompt, reason and cost."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.db.models import Count, Q, QuerySet, Sum

from assessments.judgments.latest import current, oldest_first
from assessments.labelling.label import CALL_FIELDS
from assessments.models import Labeller
from campaigns.models import Campaign


def labellers_with_totals(campaign: Campaign) -> QuerySet[Any]:
    """The latest first."""
    return (
        Labeller.objects.filter(source__campaign=campaign)
        .select_related("source")
        .annotate(
            answered=Count("labels", filter=Q(labels__failure="")),
            failed=Count("labels", filter=Q(labels__failure__gt="")),
            cut=Count("labels", filter=Q(labels__cut=True)),
            sent=Sum("labels__prompt_tokens"),
            received=Sum("labels__completion_tokens"),
        )
        .order_by("-used")
    )


def label_rows(campaign: Campaign) -> Iterator[Sequence[object]]:
    """A heading, and a row for each pair that a model was asked about."""
    yield "source", "model", "prompt", "topic", "document", "grade", "reason", *CALL_FIELDS[1:]
    for labeller in list(Labeller.objects.filter(source__campaign=campaign).order_by("pk")):
        source = labeller.source
        judgments = oldest_first(
            current(source.judgments.all()), "topic__key", "document", "grade", "note"
        )
        grades = {row[1:3]: row[3:] for chunk in judgments for row in chunk}
        calls = labeller.labels.order_by("topic", "document")
        for row in list(calls.values_list("topic__key", "document", *CALL_FIELDS[1:])):
            label = grades.get(row[:2], (None, "" if row[2] else "Withdrawn, or under another id."))
            yield source.name, labeller.model, labeller.version, *row[:2], *label, *row[2:]
