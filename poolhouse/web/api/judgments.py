from datetime import datetime
from typing import Any

from django.db.models import F, QuerySet
from django.http import HttpRequest
from ninja import Field, Path, Query, Router, Schema
from ninja.pagination import paginate

from assessments.judgments.record import judge
from assessments.models import Judgment
from assessments.queue.assignments import topics_for
from campaigns.documents.stored import stored_documents
from campaigns.people.access import May
from poolhouse.web.access import authorize
from poolhouse.web.api.shapes import Body, Paged
from poolhouse_core.refusal import Refusal

router = Router(tags=["judgments"])


class JudgmentIn(Body):
    topic: str = Field(description="The topic's id.")
    document: str = Field(description="The document's id.")
    grade: int | None = Field(description="null, with a note, means “cannot judge”.")
    note: str = Field("", description="A remark, or why it cannot be judged.")
    seconds: float | None = Field(None, description="How long the judging took.")
    receipt: str = Field(
        "", description="An idempotency key: a judgment sent twice with it is recorded once."
    )


class Recorded(Schema):
    recorded: bool = Field(description="false if the receipt was already used.")


class JudgmentOut(Schema):
    id: int = Field(description="Higher for a later judgment.")
    topic: str = Field(alias="topic_key", description="The topic's id.")
    document: str = Field(description="The document's id.")
    grade: int | None = Field(description="null unless the verdict is graded.")
    verdict: str = Field(description="graded, cannot_judge or undone.")
    purpose: str = Field(description="real, adjudication, training or check.")
    source: str = Field(alias="source_name", description="The name of the person, file or model.")
    kind: str = Field(description="The kind of source: person, import or model.")
    note: str = Field(description="A remark, or why it could not be judged.")
    seconds: float | None = Field(description="How long the judging took, if known.")
    created: datetime = Field(description="When it was made or imported.")


@router.get("/judgments", response=list[JudgmentOut])
@paginate(Paged)
def list_judgments(
    request: HttpRequest, slug: Path[str], topic: str = Query("", description="Only this topic id.")
) -> QuerySet[Judgment, Any]:
    """For organizers: every judgment, oldest first."""
    topics = authorize(request, slug, May.ORGANIZE).campaign.topics
    judgments = Judgment.objects.filter(
        topic__in=topics.filter(key=topic) if topic else topics.all()
    )
    return judgments.order_by("pk").annotate(
        topic_key=F("topic__key"), source_name=F("source__name"), kind=F("source__kind")
    )


@router.post("/judgments", response=Recorded)
def add_judgment(request: HttpRequest, slug: Path[str], body: JudgmentIn) -> dict[str, bool]:
    """Judge a pair in one of your topics. Outside the pool it counts as found by search."""
    access = authorize(request, slug, May.JUDGE)
    campaign = access.campaign
    topic = topics_for(campaign, access.user).filter(key=body.topic).first()
    if topic is None:
        raise Refusal(f"Topic {body.topic} is not one of yours.")
    pooled = topic.pool_entries.filter(document=body.document).exists()
    # A pooled id without text is refused like an unknown one, so as not to reveal the pool.
    if not stored_documents(campaign).filter(key=body.document).exists():
        raise Refusal(f"The campaign has no text for document {body.document}.")
    judgment = judge(
        campaign=campaign,
        user=access.user,
        topic_id=topic.pk,
        found_by_search=not pooled,
        **body.model_dump(exclude={"topic"}),
    )
    return {"recorded": judgment is not None}
