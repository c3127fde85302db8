"""The only way into and out of a campaign's pool."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from campaigns.database import in_chunks, insert_rows, writing
from campaigns.models import Campaign
from campaigns.sql import execute_for_each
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
