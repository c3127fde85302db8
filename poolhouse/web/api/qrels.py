from typing import Any

from django.http import HttpRequest
from ninja import Field, File, Form, Path, Query, Router, Schema, UploadedFile

from assessments.judgments.import_qrels import import_qrels
from campaigns.people.access import May
from evaluation.releases.store import qrels_at
from evaluation.scores.context import readable_release
from poolhouse.web.access import authorize
from poolhouse.web.api.scores import AtRelease
from poolhouse.web.api.shapes import Body, ReportOut
from poolhouse.web.forms import input_file
from poolhouse_core.report import Report

router = Router(tags=["judgments"])


class QrelsIn(Body):
    assessor: str = Field("", description="The person who judged these.")
    model: str = Field("", description="The model that made these labels.")


class QrelsLine(Schema):
    topic: str = Field(description="The topic's id.")
    document: str = Field(description="The document's id.")
    grade: int = Field(description="The official grade. A negative one means not judged.")


class Qrels(Schema):
    count: int
    items: list[QrelsLine]


@router.get("/qrels", response=Qrels)
def list_qrels(request: HttpRequest, slug: Path[str], query: Query[AtRelease]) -> dict[str, Any]:
    """For organizers, and for everyone once the qrels are published."""
    access = authorize(request, slug, May.READ_QRELS)
    qrels = qrels_at(access.campaign, readable_release(access, query.release))
    lines = qrels.sort("topic", "document").slice(min(query.offset, qrels.height), query.limit)
    return {"count": qrels.height, "items": lines.to_dicts()}


@router.post("/qrels", response=ReportOut)
def add_qrels(
    request: HttpRequest, slug: Path[str], file: File[UploadedFile], body: Form[QrelsIn]
) -> Report:
    """For organizers: import a file of judgments."""
    campaign = authorize(request, slug, May.ORGANIZE).campaign
    return import_qrels(campaign=campaign, files=[input_file(file)], **body.model_dump())
