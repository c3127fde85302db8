from typing import Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Path, Query, Router, Schema, Status
from ninja.pagination import LimitOffsetPagination

from assessments.labelling.label import start_labelling
from assessments.labelling.listing import label_rows
from assessments.labelling.plan import plan_labelling
from assessments.labelling.settings import USUAL_CHARACTERS, LabelSettings
from campaigns.jobs.running import cancel_job
from campaigns.models import Job
from campaigns.people.access import May
from poolhouse.web.access import authorize
from poolhouse.web.api.shapes import Body, ReportOut

router = Router(tags=["model labels"])


class LabellingIn(Body):
    connection: str = Field(description="The name of a connection to a language model.")
    model: str = Field(description="As its server names it. Its labels get this name as a source.")
    prompt: str = Field("", description="It may hold {{scale}} and {{guidelines}}.")
    characters: int = Field(USUAL_CHARACTERS, description="How much of each document is sent.")
    depth: int | None = Field(None, description="Besides the pool, each run's top so many.")
    limit: int | None = Field(None, description="The most pairs to ask about.")
    automatic: bool = Field(False, description="Whether to label whenever a run arrives.")
    dry_run: bool = Field(False, description="Only say what it would cost.")


class LabellingOut(Schema):
    calls: int = Field(description="How many pairs are asked about.")
    tokens: int = Field(description="Roughly, sent and received.")
    address: str = Field(description="Where the text goes.")
    job: int | None = Field(description="The id of the job that does it; null in a dry run.")


class LabelOut(Schema):
    source: str = Field(description="The name of the source that has this label.")
    model: str = Field(description="The model that was asked.")
    prompt: str = Field(description="The prompt's version.")
    topic: str = Field(description="The topic's id.")
    document: str = Field(description="The document's id.")
    grade: int | None = Field(description="Null if the call failed, or the label was withdrawn.")
    reason: str = Field(description="The model's reason.")
    failure: str = Field(description="Why the call gave no grade.")
    cut: bool = Field(description="Whether the document was too long to send whole.")
    prompt_tokens: int | None = Field(description="Tokens sent, if the server said.")
    completion_tokens: int | None = Field(description="Tokens received, if the server said.")


class Labels(Schema):
    count: int
    items: list[LabelOut]


class JobOut(Schema):
    id: int = Field(description="Identifies the job in URLs.")
    state: str = Field(description="waiting, running, done, failed or cancelled.")
    step: str = Field(description="What it was last doing.")
    report: ReportOut | None = Field(description="Null until it ends.")

    @staticmethod
    def resolve_report(job: Job) -> dict[str, Any] | None:
        return job.report or None


@router.post("/labels", response={200: LabellingOut, 202: LabellingOut})
def add_labels(request: HttpRequest, slug: Path[str], body: LabellingIn) -> Status:
    """For organizers: start a job that labels the pairs that are new or have changed."""
    access = authorize(request, slug, May.ORGANIZE)
    settings = LabelSettings(**body.model_dump(exclude={"dry_run"}))
    plan = plan_labelling(access.campaign, settings)
    cost = {"calls": len(plan.pairs), "tokens": plan.tokens, "address": plan.connection.address}
    if body.dry_run:
        return Status(200, cost | {"job": None})
    job = start_labelling(campaign=access.campaign, user=access.user, settings=settings)
    return Status(202, cost | {"job": job.pk})


@router.get("/labels", response=Labels)
def list_labels(
    request: HttpRequest, slug: Path[str], query: Query[LimitOffsetPagination.Input]
) -> dict[str, Any]:
    """For organizers."""
    names, *rows = label_rows(authorize(request, slug, May.ORGANIZE).campaign)
    shown = rows[query.offset : query.offset + query.limit]
    return {"count": len(rows), "items": [dict(zip(names, row, strict=True)) for row in shown]}


@router.get("/jobs/{int:job_id}", response=JobOut)
def get_job(request: HttpRequest, slug: Path[str], job_id: int) -> Job:
    """For organizers."""
    return get_object_or_404(authorize(request, slug, May.ORGANIZE).campaign.jobs, pk=job_id)


@router.delete("/jobs/{int:job_id}", response=JobOut)
def stop_job(request: HttpRequest, slug: Path[str], job_id: int) -> Job:
    """For organizers: cancel it. What it has finished is kept."""
    cancel_job(get_job(request, slug, job_id))
    return get_job(request, slug, job_id)
