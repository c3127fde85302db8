"""Pairs that assessors get before the rest of the pool, because a decision waits for them."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from assessments.models import QueueItem
from campaigns.storage.sql import execute_for_each

# It takes any turn below -1. As a multiple of 100, it keeps the choice of second opinions.
TURN_OFFSET = 100 * 2**50


def make_urgent(pairs: Iterable[tuple[int, str]]) -> None:
    """Of pooled pairs, and of those with the same text, whose grade they may wait for."""
    execute_for_each(
        f"UPDATE assessments_queueitem SET turn = turn - {TURN_OFFSET} WHERE turn >= 0 AND id IN ("
        "SELECT id FROM assessments_queueitem WHERE topic_id = %s AND document = %s UNION "
        "SELECT same.id FROM assessments_queueitem own JOIN assessments_queueitem same "
        "ON same.topic_id = own.topic_id AND same.digest = own.digest AND NOT (same.digest = '') "
        "WHERE own.topic_id = %s AND own.document = %s)",
        ((*pair, *pair) for pair in pairs),
    )


def with_urgent_pairs(topics: QuerySet[Any], source_id: int) -> QuerySet[Any]:
    """Those of the topics where this person could claim one."""
    items = QueueItem.objects.filter(topic=OuterRef("pk"), state=QueueItem.State.OPEN, turn__lt=0)
    return topics.filter(Exists(items.exclude(seen_by__contains=f",{source_id},")))
