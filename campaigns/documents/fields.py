"""Which of the documents' fields assessors see, searches read, and imports may change freely."""

import re
from collections import Counter
from dataclasses import asdict, dataclass, field, replace
from typing import Any
from urllib.parse import urlsplit

from django.db.models import F

from campaigns.documents.stored import stored_documents
from campaigns.models import Campaign, Document, DocumentContent
from campaigns.people.access import Access, May
from campaigns.storage.database import writing
from poolhouse_core.refusal import Refusal
from poolhouse_core.report import some_of

TITLE, TEXT, URL = "title", "text", "url"
HOST = re.compile(r"[a-z0-9]([a-z0-9-]*\.)*[a-z0-9-]*(:[0-9]{1,5})?")
DOCUMENTS_READ, MOST_FIELDS, MOST_HOSTS = 1000, 200, 20


@dataclass(frozen=True)
class FieldSettings:
    """Titles and texts are always shown. URL counts as a field."""

    # In order. Until someone chooses, all; from then on, a new field is hidden.
    shown: list[str] | None = None
    picture: str = ""
    # Those from which browsers may load pictures.
    hosts: list[str] = field(default_factory=list)
    # A change in these, such as a price, does not make a judged document a changed one.
    volatile: list[str] = field(default_factory=list)
    searched: list[str] = field(default_factory=lambda: [TITLE, TEXT])

    @classmethod
    def of(cls, campaign: Campaign) -> "FieldSettings":
        return cls(**campaign.field_settings)

    def shown_of(self, document: DocumentContent) -> dict[str, str]:
        """Without the URL."""
        fields = document.titled_fields
        names = fields if self.shown is None else [*self.shown, self.picture]
        return {name: fields[name] for name in names if fields.get(name, "").strip()}

    def url_of(self, document: DocumentContent) -> str:
        return document.url if self.shown is None or URL in self.shown else ""

    def pictures_of(self, document: DocumentContent) -> list[str]:
        """File names or addresses."""
        value = all_fields(document).get(self.picture, "")
        return [line.strip() for line in value.splitlines() if line.strip()]

    def may_load(self, address: str) -> bool:
        try:
            parts = urlsplit(address)
        except ValueError:
            return False
        return parts.scheme in ("http", "https") and parts.netloc.lower() in self.hosts

    def lasting_content(self, document: DocumentContent) -> tuple[object, ...]:
        """What a judgment is of."""
        fields = {k: v for k, v in all_fields(document).items() if k not in self.volatile}
        return document.title, document.text, fields


def readable_fields(access: Access) -> FieldSettings:
    """What is hidden from assessors is hidden from everyone but organizers."""
    return FieldSettings() if access.allows(May.ORGANIZE) else FieldSettings.of(access.campaign)


def all_fields(document: DocumentContent) -> dict[str, str]:
    return ({URL: document.url} if document.url else {}) | document.titled_fields


def field_examples(campaign: Campaign) -> dict[str, str]:
    """A value of each field in the earliest and the latest documents, the commonest field first."""
    documents = stored_documents(campaign).only("url", "fields")
    counts: Counter[str] = Counter()
    examples: dict[str, str] = {}
    for batch in campaign.document_batches.filter(complete=True).order_by("-pk")[:10]:
        document: Document
        for document in documents.filter(batch=batch).order_by("pk")[:DOCUMENTS_READ]:
            fields = all_fields(document)
            counts.update(fields.keys())
            examples = fields | examples
    chosen = FieldSettings.of(campaign)
    named = [*(chosen.shown or ()), chosen.picture, *chosen.volatile, *chosen.searched]
    found = {name: examples[name] for name, _ in counts.most_common(MOST_FIELDS)}
    return found | {n: examples.get(n, "") for n in named if n not in ("", TITLE, TEXT)}


def choose_fields(*, campaign: Campaign, **changes: Any) -> FieldSettings:
    """`changes` are fields of FieldSettings."""
    known = [*field_examples(campaign)]
    with writing(campaign):
        campaign.refresh_from_db(fields=["field_settings"])
        chosen = replace(FieldSettings.of(campaign), **changes)
        chosen = replace(chosen, hosts=list(dict.fromkeys(map(_host, chosen.hosts))))
        _check(chosen, known)
        campaign.field_settings = asdict(chosen)
        # Open desks hold documents as they were shown before.
        Campaign.objects.filter(pk=campaign.pk).update(
            field_settings=campaign.field_settings, revision=F("revision") + 1
        )
    return chosen


def _host(text: str) -> str:
    host = re.sub(r"^https?://|/.*", "", text.strip().lower())
    if not HOST.fullmatch(host):
        raise Refusal(f"{text[:80]!r} is not a host. Write it as in images.example.org.")
    return host


def _check(chosen: FieldSettings, known: list[str]) -> None:
    named = [*(chosen.shown or ()), chosen.picture, *chosen.volatile, *chosen.searched]
    # Before the first fetch there is nothing to compare with.
    if known and (unknown := [n for n in named if n not in ("", TITLE, TEXT, *known)]):
        raise Refusal(f"No document has a field {unknown[0]!r}. Choose from {some_of(known, 30)}.")
    if fixed := {chosen.picture, TITLE, TEXT}.intersection(chosen.volatile):
        raise Refusal(f"A judgment is of the {min(fixed)}, so a change in it always counts.")
    if not chosen.searched:
        raise Refusal("Choose at least one field to search.")
    if len(chosen.hosts) > MOST_HOSTS:
        raise Refusal(f"List at most {MOST_HOSTS} hosts.")
