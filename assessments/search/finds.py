"""Who may search a topic, what they have said of a document, and recording what they say now."""

from collections.abc import Collection

from django.db.models import QuerySet

from assessments.assignments import topics_for
from assessments.judge import UP_TO_DATE, Shown, judge
from assessments.latest import current
from assessments.models import Judgment
from campaigns.access import Access, May
from campaigns.database import writing
from campaigns.documents import stored_documents
from campaigns.models import Topic, User
from campaigns.refusal import Refusal


def searchable_topics(access: Access) -> QuerySet[Topic]:
    if access.allows(May.ORGANIZE):
        return access.campaign.topics.filter(excluded_because="")
    return topics_for(access.campaign, access.user)


def own_judgments(user: User, topic: Topic, documents: Collection[str]) -> dict[str, Judgment]:
    rows = Judgment.objects.filter(
        topic=topic,
        document__in=documents,
        made_here=True,
        purpose__in=[Judgment.Purpose.REAL, Judgment.Purpose.CHECK],
    ).select_related("source")
    return {
        row.document: row for row in current(rows).order_by("pk") if row.source.user_id == user.pk
    }


def judge_find(
    *,
    user: User,
    topic: Topic,
    document: str,
    grade: int | None,
    note: str = "",
    seconds: float | None = None,
    receipt: str = "",
    shown: Shown = UP_TO_DATE,
) -> None:
    """Changing a grade that was given at the desk does not make the document a find."""
    campaign = topic.campaign
    with writing(campaign):
        if not stored_documents(campaign).filter(key=document).exists():
            raise Refusal("The campaign has no such document. Search again.")
        judge(
            campaign=campaign,
            user=user,
            topic_id=topic.pk,
            document=document,
            grade=grade,
            note=note,
            seconds=seconds,
            found_by_search=True,
            receipt=receipt,
            shown=shown,
        )
