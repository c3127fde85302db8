"""Reading a campaign's stored documents."""

from collections.abc import Collection, Iterable

from django.db.models import QuerySet, Sum

from campaigns.models import Campaign, Document
from campaigns.storage.database import in_chunks
from campaigns.storage.sql import instances, places, select

IS_STORED = "(SELECT complete FROM campaigns_documentbatch b WHERE b.id = batch_id)"
HAS_TEXT = f"digest <> '' AND {IS_STORED}"


def stored_documents(campaign: Campaign) -> QuerySet[Document]:
    return Document.objects.filter(campaign=campaign, batch__complete=True)


def documents_by_key(campaign: Campaign, keys: Collection[str]) -> dict[str, Document]:
    """The stored documents among a few ids."""
    condition = f"campaign_id = %s AND key IN {places(keys)} AND {IS_STORED}"
    return {each.key: each for each in instances(Document, condition, campaign.pk, *keys)}


def document_count(campaign: Campaign) -> int:
    batches = campaign.document_batches.filter(complete=True)
    return int(batches.aggregate(total=Sum("size"))["total"] or 0)


def text_digests(campaign: Campaign, keys: Iterable[str]) -> dict[str, str]:
    """The content digest of each of these documents that has any text."""
    if not document_count(campaign):
        return {}
    query = "SELECT key, digest FROM campaigns_document WHERE campaign_id = %s AND key IN"
    digests: dict[str, str] = {}
    for chunk in in_chunks(sorted(set(keys))):
        digests.update(select(f"{query} {places(chunk)} AND {HAS_TEXT}", campaign.pk, *chunk))
    return digests
