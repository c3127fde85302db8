from dataclasses import asdict
from typing import Any

from django.db.models import F, QuerySet
from django.http import HttpRequest
from ninja import Field, Path, Router, Schema
from ninja.pagination import paginate

from assessments.planning.cost import spec_for
from assessments.planning.pool import make_pool
from assessments.queue.progress import summary
from campaigns.people.access import May
from evaluation.scores.queue_unjudged import queue_unjudged
from poolhouse.web.access import authorize
from poolhouse.web.api.shapes import Body, Paged, ReportOut
from poolhouse_core.report import Report
from pooling.models import PoolEntry
from pooling.pools.selection import MAX_BUDGET
from pooling.strategies import BY_DEPTH

router = Router(tags=["pools"])


class PoolIn(Body):
    depth: int | None = Field(None, description="The pool depth. With a budget, the maximum depth.")
    strategy: str = Field(BY_DEPTH, description="depth, rbp, move-to-front, maxmean or decisive.")
    budget: int | None = Field(None, le=MAX_BUDGET, description="The total number of judgments.")
    warm_up: int | None = Field(
        None, description="The depth to which every run is pooled before a strategy chooses."
    )
    runs_per_team: int | None = Field(
        None, description="Pool at most this many of each team's runs, by priority."
    )


class QueueIn(Body):
    depth: int = Field(10, description="How many top results to queue per topic.")


class PairOut(Schema):
    topic: str = Field(alias="topic_key", description="The topic's id.")
    document: str = Field(description="The document's id.")
    reason: str = Field(description="The strategy or action that pooled it.")


class ProgressOut(Schema):
    pooled: int = Field(description="Pairs in the pool.")
    judged: int = Field(description="Pairs with all the judgments that they need.")
    left: int = Field(description="Pairs waiting for an assessor.")
    held_back: int = Field(description="Pairs waiting for their document's text.")


@router.get("/pool", response=list[PairOut])
@paginate(Paged)
def list_pool(request: HttpRequest, slug: Path[str]) -> QuerySet[PoolEntry, Any]:
    """For organizers."""
    topics = authorize(request, slug, May.ORGANIZE).campaign.topics.filter(excluded_because="")
    entries = PoolEntry.objects.filter(topic__in=topics).order_by("topic_id", "document")
    return entries.annotate(topic_key=F("topic__key"))


@router.post("/pool", response=ReportOut)
def build_pool(request: HttpRequest, slug: Path[str], body: PoolIn) -> Report:
    """For organizers. Every judgment is kept."""
    campaign = authorize(request, slug, May.ORGANIZE).campaign
    spec = spec_for(campaign, amount=body.budget, **body.model_dump(exclude={"budget"}))
    return make_pool(campaign=campaign, **asdict(spec))


@router.get("/progress", response=ProgressOut)
def get_progress(request: HttpRequest, slug: Path[str]) -> object:
    """For organizers: how far the judging has come."""
    return summary(authorize(request, slug, May.ORGANIZE).campaign)


@router.post("/runs/{int:run_id}/queue", response=ReportOut)
def queue_run(request: HttpRequest, slug: Path[str], run_id: int, body: QueueIn) -> Report:
    """For organizers: queue the run's unjudged top results for judging."""
    campaign = authorize(request, slug, May.ORGANIZE).campaign
    return queue_unjudged(campaign=campaign, run_ids=[run_id], depth=body.depth)
