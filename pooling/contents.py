"""What is in a campaign's pool."""

from collections.abc import Iterator

from campaigns.csv_output import csv_lines
from campaigns.documents import text_digests
from campaigns.models import Campaign
from pooling.models import PoolEntry


def pool_by_topic(campaign: Campaign) -> Iterator[tuple[str, list[str]]]:
    for topic_id, key in campaign.topics.filter(excluded_because="").values_list("pk", "key"):
        entries = PoolEntry.objects.filter(topic_id=topic_id)
        yield key, sorted(entries.values_list("document", flat=True))


def pool_lines(campaign: Campaign) -> Iterator[str]:
    for topic, documents in pool_by_topic(campaign):
        yield "".join(f"{topic}\t{document}\n" for document in documents)


def reason_lines(campaign: Campaign) -> Iterator[str]:
    """CSV of why each pair was pooled."""
    yield from csv_lines([("topic", "document", "reason", "best_rank", "offered_by")])
    for topic_id, key in campaign.topics.filter(excluded_because="").values_list("pk", "key"):
        entries = PoolEntry.objects.filter(topic_id=topic_id).order_by("pk")
        rows = entries.values_list("document", "reason", "best_rank", "offered_by__name")
        yield "".join(csv_lines((key, *row) for row in rows))


def documents_without_text(campaign: Campaign) -> list[str]:
    pooled = {document for _, documents in pool_by_topic(campaign) for document in documents}
    return sorted(pooled - text_digests(campaign, pooled).keys())
