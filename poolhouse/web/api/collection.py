from collections.abc import Sequence
from typing import Any

import polars as pl
from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Path, Query, Router, Schema
from ninja.pagination import paginate

from campaigns.documents.fields import readable_fields
from campaigns.documents.importing import store_documents
from campaigns.documents.stored import documents_by_key, stored_documents
from campaigns.models import Campaign, Document, Topic
from campaigns.people.access import May
from campaigns.storage.database import in_chunks
from campaigns.topics import import_topics
from poolhouse.web.access import authorize
from poolhouse.web.api.shapes import Body, Paged, ReportOut
from poolhouse_core.formats.document_batches import DocumentBatches
from poolhouse_core.formats.documents import fields_json
from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.options import DEFAULTS
from poolhouse_core.report import Report

router = Router(tags=["topics and documents"])


class TopicIn(Body):
    id: str = Field(description="As runs and qrels spell it.")
    title: str = Field("", description="What a searcher types.")
    description: str = Field("", description="The information need, in a sentence.")
    narrative: str = Field("", description="What makes a document relevant, or not.")
    weight: float | None = Field(None, ge=0, description="What it counts for in weighted scores.")


class TopicOut(Schema):
    id: str = Field(alias="key", description="As runs and qrels spell it.")
    title: str = Field(description="What a searcher types.")
    description: str = Field(description="The information need, in a sentence.")
    narrative: str = Field(description="What makes a document relevant, or not.")


class DocumentIn(Body):
    id: str = Field(description="As runs and qrels spell it.")
    title: str = Field("", description="Shown above the text.")
    text: str = Field("", description="Plain text or HTML.")
    url: str = Field("", description="A link for assessors.")
    is_html: bool | None = Field(None, description="By default, detected from the text.")
    fields: dict[str, str] = Field({}, description="Shown to assessors, each under its name.")


class DocumentOut(Schema):
    id: str = Field(alias="key", description="As runs and qrels spell it.")
    title: str = Field(description="Shown above the text.")
    text: str = Field(description="Plain text or HTML.")
    url: str = Field(description="A link for assessors.")
    is_html: bool = Field(description="Whether the text is HTML.")
    fields: dict[str, str] = Field(
        alias="titled_fields", description="Shown to assessors, each under its name."
    )


@router.get("/topics", response=list[TopicOut])
@paginate(Paged)
def list_topics(request: HttpRequest, slug: Path[str]) -> QuerySet[Topic]:
    """For organizers and teams."""
    return authorize(request, slug, May.READ_TOPICS).campaign.topics.all()


@router.post("/topics", response=ReportOut)
def add_topics(
    request: HttpRequest, slug: Path[str], body: list[TopicIn], replace: bool = False
) -> Report:
    """For organizers. An error's line number is the item's position in the list."""
    campaign = authorize(request, slug, May.ORGANIZE).campaign
    return import_topics(campaign=campaign, files=[_as_file(body)], replace=replace)


@router.get("/documents", response=list[DocumentOut])
@paginate(Paged)
def list_documents(request: HttpRequest, slug: Path[str]) -> QuerySet[Document]:
    """For organizers."""
    return stored_documents(authorize(request, slug, May.ORGANIZE).campaign).order_by("key")


@router.post("/documents", response=ReportOut)
def add_documents(
    request: HttpRequest, slug: Path[str], body: list[DocumentIn], replace: bool = False
) -> Report:
    """For organizers. A field that is omitted keeps its stored value.

    An error's line number is the item's position in the list.
    """
    campaign = authorize(request, slug, May.ORGANIZE).campaign
    items = _with_stored_fields(campaign, body)
    file = _as_file(items, exclude={"is_html", "fields"})

    def completed(frame: pl.DataFrame) -> pl.DataFrame:
        sent = [items[line - 1] for line in frame["line"]]
        return frame.with_columns(
            fields=pl.Series([fields_json(item.fields) for item in sent]),
            is_html=pl.coalesce(
                pl.Series([item.is_html for item in sent], dtype=pl.Boolean), "is_html"
            ),
        )

    frames = ((file.name, completed(frame)) for frame in DocumentBatches([file], DEFAULTS))
    return store_documents(campaign=campaign, frames=frames, replace=replace)


@router.get("/document", response=DocumentOut)
def get_document(
    request: HttpRequest, slug: Path[str], id: str = Query(description="The document's id.")
) -> Document:
    """For organizers, and for everyone once the text is published."""
    access = authorize(request, slug, May.READ_TEXT)
    document = get_object_or_404(stored_documents(access.campaign), key=id)
    fields = readable_fields(access)
    document.url, document.fields = fields.url_of(document), fields_json(fields.shown_of(document))
    return document


def _with_stored_fields(campaign: Campaign, items: list[DocumentIn]) -> list[DocumentIn]:
    stored: dict[str, dict[str, Any]] = {}
    for chunk in in_chunks([item.id for item in items]):
        for key, document in documents_by_key(campaign, chunk).items():
            stored[key] = DocumentOut.from_orm(document).model_dump()
    return [
        item.model_copy(
            update={
                k: v for k, v in stored.get(item.id, {}).items() if k not in item.model_fields_set
            }
        )
        for item in items
    ]


def _as_file(items: Sequence[Body], exclude: set[str] | None = None) -> InputFile:
    """JSON Lines, so that the items get the same checks as an uploaded file."""
    lines = (item.model_dump_json(exclude=exclude) for item in items)
    return InputFile.of("body.jsonl", "\n".join(lines).encode())
