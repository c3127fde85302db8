"""A pool's entries: the only way to add or remove them, and listing them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from campaigns.documents.stored import text_digests
from campaigns.models import Campaign
from campaigns.storage.database import in_chunks, insert_rows, writing
from campaigns.storage.sql import execute_for_each
from poolhouse_core.tables import csv_lines
from pooling.models import PoolEntry
from pooling.signals import pool_changed


class NewEntry(NamedTuple):
    topic_id: int
    document: str
    reason: str
    best_rank: int | None = None
    offered_by_id: int | None = None


def change_pool(
    campaign: Campaign, *, add: Sequence[NewEntry] = (), drop: Iterable[tuple[int, str]] = ()
) -> list[NewEntry]:
    """Returns the entries whose pairs were not pooled before.

    Judgments name their pair, not its entry, so none is lost here.
    """
    with writing(campaign):
        dropped = list(drop)
        execute_for_each(
            "DELETE FROM pooling_poolentry WHERE topic_id = %s AND document = %s", dropped
        )
        known = _pooled_among(add)
        new = {entry[:2]: entry for entry in reversed(add) if entry[:2] not in known}
        added = sorted(new.values())
        insert_rows(PoolEntry, NewEntry._fields, added)
        pairs = defaultdict(list)
        for topic_id, document in (*dropped, *new):
            pairs[topic_id].append(document)
        if pairs:
            pool_changed.send(PoolEntry, campaign=campaign, pairs=pairs)
    return added


def _pooled_among(entries: Sequence[NewEntry]) -> set[tuple[int, str]]:
    pooled = PoolEntry.objects.values_list("topic", "document")
    if len(entries) <= 200:
        pooled = pooled.filter(document__in={entry.document for entry in entries})
    topic_ids = sorted({entry.topic_id for entry in entries})
    return {pair for chunk in in_chunks(topic_ids) for pair in pooled.filter(topic__in=chunk)}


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
