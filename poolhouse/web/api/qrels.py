from typing import Any, Literal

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
from poolhouse_core.formats.options import ReadOptions, parse_grade_map
from poolhouse_core.report import Report

router = Router(tags=["judgments"])


class QrelsIn(Body):
    assessor: str = Field("", description="The person who judged these.")
    model: str = Field("", description="The model that made these labels.")
    grades: str = Field("", description="What the file's grades stand for, as in `yes=1,no=0`.")
    fractions: str = Field(
        "",
        description="How fractional ratings become grades: `round`, or the lowest rating of each "
        "grade above 0, as in `0.25,0.5,0.75`.",
    )
    ids: Literal["", "map", "keep"] = Field(
        "", description="If ids only nearly match the campaign's: `map` them, or `keep` them apart."
    )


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
    options = ReadOptions(grade_map=parse_grade_map(body.grades), fractions=body.fractions)
    settings = body.model_dump(exclude={"grades", "fractions"})
    return import_qrels(campaign=campaign, files=[input_file(file)], options=options, **settings)
