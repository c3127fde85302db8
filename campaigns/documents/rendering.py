"""Documents made ready to read: safe markup, highlighted words and the best passage."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from campaigns.documents.fields import URL, FieldSettings
from campaigns.documents.highlighting import HighlightTerms, Parts, mark, terms_to_mark
from campaigns.documents.pictures import picture_addresses
from campaigns.documents.pieces import Piece, html_pieces, plain_pieces, split_into_parts
from campaigns.documents.stored import documents_by_key
from campaigns.models import Campaign, Document, DocumentContent, Topic

LONG = 30_000
MOST_PICTURES = 4


@dataclass(frozen=True)
class RenderedDocument:
    """What documents/document_body.html shows. The title, fields' values and body are safe HTML."""

    key: str
    title: str = ""
    url: str = ""
    fields: list[tuple[str, str]] = field(default_factory=list)
    # Their addresses. One that is neither uploaded nor on a listed host has none.
    pictures: list[str] = field(default_factory=list)
    body: str = ""
    is_html: bool = False
    hits: int = 0
    has_passage: bool = False
    digest: str = ""
    # Which part of the body this is, from 1, and how many there are.
    part: int = 1
    parts: int = 1

    @property
    def is_empty(self) -> bool:
        return not (self.title or self.url or self.fields or self.pictures or self.body)

    @property
    def is_long(self) -> bool:
        return len(self.body) > LONG

    @property
    def link(self) -> str:
        """The address, if it is safe to follow. A result that is only an address has it as id."""
        address = self.url or self.key
        return address if address.lower().startswith(("http://", "https://")) else ""


class DocumentToRender(NamedTuple):
    key: str
    # None if the campaign has no text for it.
    document: DocumentContent | None
    topic: Topic | None
    own_terms: str
    # Of a very long body. None is the whole of it.
    part: int | None = None


def render_stored(campaign: Campaign, key: str, topic: Topic | None = None) -> RenderedDocument:
    return render_document(campaign, key, documents_by_key(campaign, [key]).get(key), topic)


def render_document(
    campaign: Campaign,
    key: str,
    document: DocumentContent | None,
    topic: Topic | None = None,
    own_terms: str = "",
    part: int | None = None,
) -> RenderedDocument:
    return render_documents(campaign, [DocumentToRender(key, document, topic, own_terms, part)])[0]


def render_documents(
    campaign: Campaign, wanted: Sequence[DocumentToRender]
) -> list[RenderedDocument]:
    documents = [each.document or Document() for each in wanted]
    settings = FieldSettings.of(campaign)
    fields = [settings.shown_of(document) for document in documents]
    for each in fields:
        each.pop(settings.picture, None)
    named = [settings.pictures_of(document)[:MOST_PICTURES] for document in documents]
    addresses = picture_addresses(campaign, {value for values in named for value in values})
    bodies = [_body(document, each.part) for document, each in zip(documents, wanted, strict=True)]
    pieces = map(_pieces, documents, fields, (body.text for body in bodies))
    terms = (_terms(campaign, each) for each in wanted)
    marks = mark(list(zip(pieces, terms, strict=True)))
    return [
        RenderedDocument(
            key=each.key,
            title=marked.parts[0],
            url="" if settings.picture == URL else settings.url_of(document),
            pictures=[addresses.get(value, "") for value in pictures],
            fields=list(zip(names, marked.parts[1:-1], strict=True)),
            body=marked.parts[-1],
            is_html=document.is_html,
            hits=marked.hits,
            has_passage=marked.has_passage,
            digest=document.digest,
            part=body.part,
            parts=body.parts,
        )
        for each, document, names, pictures, body, marked in zip(
            wanted, documents, fields, named, bodies, marks, strict=True
        )
    ]


class _Body(NamedTuple):
    text: str
    part: int
    parts: int


def _body(document: DocumentContent, part: int | None) -> _Body:
    texts = split_into_parts(document.text, document.is_html) if part else [document.text]
    part = min(part or 1, len(texts))
    return _Body(texts[part - 1], part, len(texts))


def _pieces(document: DocumentContent, fields: dict[str, str], text: str) -> Parts:
    body = (html_pieces if document.is_html else plain_pieces)(text)
    if not any(piece.text.strip() for piece in body):
        body = []
    return [*([Piece(each.strip())] for each in (document.title, *fields.values())), body]


def _terms(campaign: Campaign, wanted: DocumentToRender) -> HighlightTerms:
    topic = wanted.topic
    title, description = (topic.title, topic.description) if topic else ("", "")
    return terms_to_mark(campaign.language, title, description, wanted.own_terms)
