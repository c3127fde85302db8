"""A pool's entries: the only way to add or remove them, and listing them."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from campaigns.documents.fields import FieldSettings
from campaigns.documents.stored import HAS_TEXT, documents_by_key
from campaigns.models import Campaign, Document
from campaigns.storage.database import in_chunks, insert_rows, writing
from campaigns.storage.sql import execute_for_each, select
from poolhouse_core.tables import csv_lines
from pooling.models import PoolEntry
from pooling.signals import pool_changed

TOPICS_AT_ONCE = 100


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


def _entries_by_topic(campaign: Campaign, *fields: str) -> Iterator[tuple[str, list[Any]]]:
    """Each topic's id and entries, oldest first. No cursor stays open, so no writer waits."""
    topics = list(campaign.topics.filter(excluded_because="").values_list("pk", "key"))
    for chunk in in_chunks(topics, TOPICS_AT_ONCE):
        entries = PoolEntry.objects.filter(topic__in=[pk for pk, _ in chunk]).order_by("pk")
        by_topic = defaultdict(list)
        for row in entries.values_list("topic", *fields):
            by_topic[row[0]].append(row[1:])
        yield from ((key, by_topic[pk]) for pk, key in chunk)


def pool_by_topic(campaign: Campaign) -> Iterator[tuple[str, list[str]]]:
    for key, rows in _entries_by_topic(campaign, "document"):
        yield key, sorted(document for (document,) in rows)


def pool_lines(campaign: Campaign) -> Iterator[str]:
    for topic, documents in pool_by_topic(campaign):
        yield "".join(f"{topic}\t{document}\n" for document in documents)


def pool_with_text(campaign: Campaign) -> Iterator[str]:
    """JSON Lines, a pair to a line, with the fields that assessors see."""
    topics, fields = {t.key: t for t in campaign.topics.all()}, FieldSettings.of(campaign)
    for key, pooled in pool_by_topic(campaign):
        for chunk in in_chunks(pooled, 500):
            stored = documents_by_key(campaign, chunk)
            for id in chunk:
                document = stored.get(id) or Document()
                line = {"topic": key, "query": topics[key].title, "document": id}
                content = {"title": document.title, "text": document.text}
                shown = {"url": fields.url_of(document), "fields": fields.shown_of(document)}
                yield json.dumps(line | content | shown, ensure_ascii=False) + "\n"


def reason_lines(campaign: Campaign) -> Iterator[str]:
    """CSV of why each pair was pooled."""
    yield from csv_lines([("topic", "document", "reason", "best_rank", "offered_by")])
    fields = "document", "reason", "best_rank", "offered_by__name"
    for key, rows in _entries_by_topic(campaign, *fields):
        yield "".join(csv_lines((key, *row) for row in rows))


def documents_without_text(campaign: Campaign) -> list[str]:
    rows = select(
        "SELECT document FROM pooling_poolentry JOIN campaigns_topic t ON t.id = topic_id "
        "WHERE t.campaign_id = %s AND excluded_because = '' AND (SELECT 1 FROM campaigns_document "
        f"WHERE campaign_id = t.campaign_id AND key = document AND {HAS_TEXT}) IS NULL",
        campaign.pk,
    )
    return sorted({document for (document,) in rows})
