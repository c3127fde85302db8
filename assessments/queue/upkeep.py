"""Bringing queue items up to date. The work grows with the pairs named, not with the pool."""

from collections.abc import Collection, Sequence
from functools import partial

from assessments.models import Plan, QueueItem, Tally
from assessments.queue.copies import find_originals, repeat_judgments
from assessments.queue.evidence import NO_EVIDENCE, gather
from assessments.queue.standing import Item, following, plan_of, settled, turn_of
from assessments.queue.tallies import recount
from campaigns.database import insert_rows, write_each, writing
from campaigns.documents import IS_STORED
from campaigns.models import Campaign
from campaigns.sql import execute, execute_for_each, few, pairs_of, places, select

ITEMS = f"SELECT {', '.join(Item._fields)} FROM assessments_queueitem WHERE "
# The index's own condition must be repeated word for word, or it is not used.
WITH_TEXT = "topic_id = %s AND NOT (digest = '')"


def refresh(
    campaign: Campaign,
    topic_id: int,
    documents: Collection[str] | None = None,
    plan: Plan | None = None,
) -> None:
    """Call it in the transaction that changed these pairs' judgments, or the whole topic's.

    `plan` is the campaign's, if this transaction has read it already.
    """
    with writing(campaign):
        _settle(campaign, topic_id, _stored_with_twins(topic_id, few(documents)), plan)


def refresh_topics(campaign: Campaign, topic_ids: Collection[int] | None = None) -> None:
    """The same for any number of whole topics; for all of them by default."""
    with writing(campaign):
        pooled = _pooled_topics(campaign)
        for topic_id in sorted(pooled if topic_ids is None else pooled.intersection(topic_ids)):
            refresh(campaign, topic_id)


def enqueue(campaign: Campaign, topic_id: int, documents: Sequence[str]) -> None:
    [(key,)] = select("SELECT key FROM campaigns_topic WHERE id = %s", topic_id)
    digests = _digests(campaign, topic_id, few(documents))
    new = [
        Item(document, turn_of(campaign.seed, key, document), digests.get(document, ""))
        for document in sorted(documents)
    ]
    _settle(campaign, topic_id, new + _with_texts_of(topic_id, new))


def dequeue(campaign: Campaign, topic_id: int, documents: Sequence[str]) -> None:
    gone = _stored(topic_id, documents)
    pairs, values = pairs_of(topic_id, documents)
    execute(f"DELETE FROM assessments_queueitem WHERE {pairs}", *values)
    execute(f"DELETE FROM assessments_claim WHERE {pairs} AND purpose = 'real'", *values)
    recount(topic_id, gone=gone, come=[])
    _settle(campaign, topic_id, _with_texts_of(topic_id, gone))


def refresh_texts(campaign: Campaign) -> None:
    """Take in documents that have arrived or been replaced, in short transactions."""
    write_each(campaign, sorted(_pooled_topics(campaign)), partial(_refresh_texts_of, campaign))


def _refresh_texts_of(campaign: Campaign, topic_id: int) -> None:
    digests = _digests(campaign, topic_id, None)
    changed = [
        (digest, topic_id, item.document)
        for item in _stored(topic_id, None)
        if (digest := digests.get(item.document, "")) != item.digest
    ]
    if changed:
        execute_for_each(
            "UPDATE assessments_queueitem SET digest = %s WHERE topic_id = %s AND document = %s",
            changed,
        )
        refresh(campaign, topic_id)


def _digests(
    campaign: Campaign, topic_id: int, documents: Collection[str] | None
) -> dict[str, str]:
    """Of pooled documents, as `campaigns.documents.text_digests` but cheap to ask per topic."""
    pairs, values = pairs_of(topic_id, documents)
    rows = select(
        "SELECT key, digest FROM campaigns_document WHERE campaign_id = %s "
        f"AND key IN (SELECT document FROM pooling_poolentry WHERE {pairs}) AND {IS_STORED}",
        *(campaign.pk, *values),
    )
    return dict(rows)


def _pooled_topics(campaign: Campaign) -> set[int]:
    return set(Tally.objects.filter(topic__campaign=campaign).values_list("pk", flat=True))


def _stored(topic_id: int, documents: Collection[str] | None) -> list[Item]:
    pairs, values = pairs_of(topic_id, documents)
    return list(map(Item._make, select(ITEMS + pairs, *values)))


def _stored_with_twins(topic_id: int, documents: Collection[str] | None) -> list[Item]:
    if documents is None:
        return _stored(topic_id, None)
    pairs, values = pairs_of(topic_id, documents)
    digests = f"(SELECT digest FROM assessments_queueitem WHERE {pairs})"
    both = f"{ITEMS}{pairs} UNION {ITEMS}{WITH_TEXT} AND digest IN {digests}"
    return list(map(Item._make, select(both, *values, topic_id, *values)))


def _with_texts_of(topic_id: int, items: Collection[Item]) -> list[Item]:
    """The topic's stored items that have the same text as any of these."""
    if not (digests := {item.digest for item in items} - {""}):
        return []
    if few(digests) is None:
        return [item for item in _stored(topic_id, None) if item.digest in digests]
    same_text = f"{WITH_TEXT} AND digest IN {places(digests)}"
    return list(map(Item._make, select(ITEMS + same_text, topic_id, *digests)))


def _settle(campaign: Campaign, topic_id: int, items: list[Item], plan: Plan | None = None) -> None:
    """With each item must come all of the topic's that have the same text."""
    if not items:
        return
    plan = plan or plan_of(campaign)
    before = {item.document: item for item in items}
    evidence = gather(topic_id, few(before))
    originals = find_originals(before.values(), evidence) if plan.judge_copies_once else {}
    repeat_judgments(campaign, topic_id, originals, evidence)
    after, surplus = {}, []
    for document, item in before.items():
        found = evidence.get(document, NO_EVIDENCE)
        after[document] = now = settled(item, found, plan)
        if spare := [hold for hold in found.holds[now.owed :] if not hold.returned]:
            surplus += [(hold.claim_id,) for hold in spare]
            found.holds = [hold for hold in found.holds if hold not in spare]
            after[document] = settled(item, found, plan)
    for copy, original in originals.items():
        after[copy] = following(after[copy], after[original])
    execute_for_each("DELETE FROM assessments_claim WHERE id = %s", surplus)
    _store(topic_id, before, [item for item in after.values() if item != before[item.document]])


def _store(topic_id: int, before: dict[str, Item], changed: list[Item]) -> None:
    old = [item for item in changed if before[item.document].state]
    if new := [item for item in changed if not before[item.document].state]:
        insert_rows(QueueItem, Item._fields, new, topic_id=topic_id)
    execute_for_each(
        "UPDATE assessments_queueitem SET state = %s, owed = %s, seen_by = %s "
        "WHERE topic_id = %s AND document = %s",
        ((item.state, item.owed, item.seen_by, topic_id, item.document) for item in old),
    )
    recount(topic_id, gone=(before[item.document] for item in old), come=changed)
