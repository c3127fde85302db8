"""Letting an adaptive strategy grow the pool, just ahead of the assessors.

A desk extends the pool in the same transaction that claims its next pairs. So no colleague claims
them first, and a crash leaves nothing to repair.
"""

import logging
from collections.abc import Callable, Collection
from functools import partial

import numpy as np
from django.db import transaction

from assessments.desk import claims
from assessments.desk.next_pairs import my_topics, position_in
from assessments.desk.session import DeskSession
from assessments.planning.adaptive_state import AdaptiveState, allowances, current_state
from assessments.queue.assignments import topics_for
from campaigns.models import Campaign
from campaigns.storage.database import in_chunks, writing
from campaigns.storage.sql import select
from poolhouse_core.refusal import Refusal
from pooling.models import Pool, StoppedTopic
from pooling.pools.entries import NewEntry, change_pool
from pooling.strategies.base import NO_RUN, Choice

logger = logging.getLogger(__name__)
# A desk down to LOW pairs is filled to AHEAD. More would make the strategy choose further ahead
# of the grades; fewer would make a quick assessor wait.
LOW, AHEAD = 2, 4
Supply = Callable[[DeskSession], None]


def supplier(campaign: Campaign) -> Supply | None:
    """The function that extends an adaptive pool for a desk. Get it outside `writing`."""
    adaptive = current_state(campaign)
    return partial(_supply_safely, adaptive) if adaptive else None


def top_up_topics(campaign: Campaign, topic_id: int | None = None) -> int:
    """Pool more pairs for each topic with few left, or just this one. Returns how many."""
    added = 0
    if adaptive := current_state(campaign):
        with writing(campaign):
            if _is_current(adaptive):
                allowed = allowances(adaptive)
                for each in allowed if topic_id is None else allowed.keys() & {topic_id}:
                    if _outstanding(each) <= LOW:
                        added += _top_up(adaptive, each, allowed[each], partial(_outstanding, each))
    return added


def keep_topic_going(campaign: Campaign, topic_id: int) -> None:
    """For judgments that were not made at a desk."""
    if not _outstanding(topic_id):
        top_up_topics(campaign, topic_id)


def _is_current(adaptive: AdaptiveState) -> bool:
    pool = adaptive.pool
    return Pool.objects.filter(pk=pool.pk, build=pool.build, strategy=pool.strategy).exists()


def _supply_safely(adaptive: AdaptiveState, session: DeskSession) -> None:
    """The judgments in this transaction must be saved even if the strategy fails."""
    try:
        with transaction.atomic():
            _supply(adaptive, session)
    except Exception:
        logger.exception("Could not choose the next documents")


def _supply(adaptive: AdaptiveState, session: DeskSession) -> None:
    in_batch = sum(not claimed.waiting for claimed in claims.on_desk(session))

    def ahead(topic_id: int | None) -> int:
        return in_batch + (position_in(session, topic_id).available if topic_id else 0)

    here = session.topic_id
    if ahead(here) > LOW or not _is_current(adaptive):
        return
    allowed = allowances(adaptive)
    if not any(allowed.values()):
        return
    mine = set(topics_for(session.campaign, session.user).values_list("pk", flat=True))
    if here in mine and here in allowed:
        _top_up(adaptive, here, allowed[here], partial(ahead, here))
    if ahead(here) or my_topics(session).filter(available__gt=0).exists():
        return
    # The desk is about to change topic, and needs one with available pairs.
    for topic_id in sorted(mine & allowed.keys() - {here}, key=lambda each: -allowed[each]):
        _top_up(adaptive, topic_id, allowed[topic_id], partial(ahead, topic_id))
        if ahead(topic_id):
            return


def _top_up(adaptive: AdaptiveState, topic_id: int, allowed: int, ahead: Callable[[], int]) -> int:
    """A chosen document that is a copy of a judged one needs no judgment, so another is chosen."""
    added = 0
    while added < allowed and (count := min(AHEAD - ahead(), allowed - added)) > 0:
        state = adaptive.for_update(topic_id)
        candidates, entries = state.candidates, []
        for _ in range(count):
            # Part of the warm-up, if its text came after the pool was built.
            late = np.flatnonzero(state.free[: candidates.size_at(adaptive.pool.warm_up)])
            state.take(
                choice := Choice(int(late[0])) if len(late) else adaptive.strategy.choose(state)
            )
            document, rank = candidates.ids[choice.document], candidates.best_ranks[choice.document]
            run_id = None if choice.run == NO_RUN else adaptive.run_ids[choice.run]
            entries.append(NewEntry(topic_id, document, adaptive.pool.strategy, int(rank), run_id))
        change_pool(adaptive.campaign, add=entries)
        added += count
    return added


def _outstanding(topic_id: int) -> int:
    rows = select("SELECT open + taken FROM assessments_tally WHERE topic_id = %s", topic_id)
    return int(rows[0][0]) if rows else 0


def set_stopped(*, campaign: Campaign, topic_keys: Collection[str] | None, stopped: bool) -> int:
    """None means every topic. Pairs already pooled are still judged. Returns how many topics."""
    with writing(campaign):
        pool = Pool.objects.filter(campaign=campaign).first()
        if not (pool and pool.adaptive):
            raise Refusal("This pool does not grow by itself, so there is nothing to stop.")
        known = dict(campaign.topics.values_list("key", "pk"))
        topic_ids = [pk for key, pk in known.items() if topic_keys is None or key in topic_keys]
        for chunk in in_chunks(topic_ids):
            StoppedTopic.objects.filter(pk__in=chunk).delete()
        if stopped:
            StoppedTopic.objects.bulk_create(StoppedTopic(topic_id=pk) for pk in topic_ids)
    top_up_topics(campaign)
    return len(topic_ids)
