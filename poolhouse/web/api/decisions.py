from typing import Any

from django.http import HttpRequest
from ninja import Field, Path, Query, Router, Schema
from ninja.pagination import paginate

from campaigns.people.access import May
from evaluation.deciding.batches import MAX_JUDGMENTS, draw_sample, drawn_pairs
from evaluation.deciding.decision import Decision, decide
from evaluation.deciding.question import Question
from poolhouse.web.access import authorize
from poolhouse.web.api.shapes import Body, Paged
from poolhouse_core.deciding.weights import USUAL_MEASURE

router = Router(tags=["decisions"])


class Asking(Schema):
    run: list[int] = Field(description="The ids of two or more runs.")
    measure: str = Field(USUAL_MEASURE, description="P@k, DCG@k, nDCG@k or RBP.")
    model: str = Field("", description="The model whose labels to use, if any.")
    weighted: bool = Field(False, description="Whether to weight each topic by its weight.")


class SampleIn(Asking, Body):
    judgments: int | None = Field(
        None,
        ge=0,
        le=MAX_JUDGMENTS,
        description="The sample's size in all: raise it to add a batch. By default 100 at first.",
    )


class DrawnPair(Schema):
    topic: str = Field(description="The topic's id.")
    document: str = Field(description="The document's id.")
    batch: int = Field(description="The batch that drew it, from 1.")
    probability: float = Field(description="Its chance of being in the sample as it is now.")
    grade: int | None = Field(description="Its official grade, if people have given one.")


@router.get("/decision", response=Decision)
def get_decision(request: HttpRequest, slug: Path[str], query: Query[Asking]) -> Decision:
    """For organizers: estimates and verdicts from the sample so far."""
    return decide(_question(request, slug, query))


@router.post("/decision", response=Decision)
def draw_for_decision(request: HttpRequest, slug: Path[str], body: SampleIn) -> Decision:
    """For organizers: draw a sample and queue it for judging. Sent again, it draws nothing."""
    question = _question(request, slug, body)
    draw_sample(question=question, judgments=body.judgments)
    return decide(question)


@router.get("/decision/pairs", response=list[DrawnPair])
@paginate(Paged)
def list_drawn_pairs(
    request: HttpRequest, slug: Path[str], query: Query[Asking]
) -> list[dict[str, Any]]:
    """For organizers."""
    table = drawn_pairs(_question(request, slug, query))
    return [dict(zip(table.columns, row, strict=True)) for row in table.rows]


def _question(request: HttpRequest, slug: str, asked: Asking) -> Question:
    campaign = authorize(request, slug, May.ORGANIZE).campaign
    return Question.of(campaign, asked.run, asked.measure, asked.model, asked.weighted)
