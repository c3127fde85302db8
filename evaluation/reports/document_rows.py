"""Documents of one topic as a page lists them: with their grades' names and opening words."""

from typing import Any

import polars as pl

from assessments.models import QueueItem
from campaigns.access import May
from evaluation.reports.topic import TopicReport

OPENING = 300


def document_rows(topic: TopicReport, frame: pl.DataFrame) -> list[dict[str, Any]]:
    """`frame` is one page of the ranking or of the documents missed."""
    viewing, rows = topic.report.viewing, frame.to_dicts()
    keys = frame["document"].to_list() if topic.shows_documents else []
    openings = viewing.openings(set(keys), OPENING)
    names = viewing.grade_names
    given_up = _unjudgeable(topic, keys)
    for row in rows:
        key, grade = row.get("document"), row.get("grade")
        row["opening"] = openings.get(key or "")
        row["judged"] = grade is not None and grade >= 0
        if row["judged"]:
            row["grade_name"] = names.get(row["grade"], f"Grade {grade}")
        else:
            row["grade_name"] = "Cannot judge" if key in given_up else "Unjudged"
    return rows


def _unjudgeable(topic: TopicReport, keys: list[str]) -> set[str]:
    """The qrels leave these out, so only organizers reading live scores are told."""
    viewing = topic.report.viewing
    if viewing.release or not viewing.access.allows(May.ORGANIZE):
        return set()
    items = QueueItem.objects.filter(
        topic__campaign=viewing.access.campaign,
        topic__key=topic.key,
        document__in=keys,
        state=QueueItem.State.UNJUDGEABLE,
    )
    return set(items.values_list("document", flat=True))
