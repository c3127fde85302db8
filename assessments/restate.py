"""Recording current judgments again under another document id or grade. No row changes."""

from collections.abc import Mapping

from django.db import connection

from assessments.latest import current, oldest_first
from assessments.models import Judgment
from campaigns.database import insert_rows
from campaigns.models import Campaign

FIELDS = [
    *("topic_id", "document", "grade", "source_id", "purpose", "made_here", "verdict", "note"),
    *("found_by_search", "digest", "created"),
]


def restate_judgments(
    campaign: Campaign,
    *,
    documents: Mapping[str, str] | None = None,
    grades: Mapping[int, int] | None = None,
) -> tuple[int, set[int]]:
    """Returns how many judgments changed, and in which topics.

    The order of a pair's judgments decides between them, so those after a changed one are
    recorded again too.
    """
    documents, grades = documents or {}, grades or {}
    judgments = current(Judgment.objects.filter(source__campaign=campaign))
    touched: set[tuple[int, str]] = set()
    undone, again, count = [], [], 0
    for chunk in oldest_first(judgments, *FIELDS):
        for _, topic_id, document, grade, *rest, created in chunk:
            new = topic_id, documents.get(document, document), grades.get(grade, grade)
            if new != (topic_id, document, grade):
                touched.add(new[:2])
                count += 1
            if new[:2] in touched:
                again.append((*new, *rest, connection.ops.adapt_datetimefield_value(created)))
            if new[1] != document:
                undone.append((topic_id, document, None, *rest[:3], f"Now document {new[1]}."))
    insert_rows(Judgment, [*FIELDS[:6], "note"], undone, verdict=Judgment.Verdict.UNDONE)
    insert_rows(Judgment, FIELDS, again)
    return count, {topic_id for topic_id, _ in touched}
