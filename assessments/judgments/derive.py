"""Keeping what follows from the judgments and the pool up to date: official grades and the queue.

Call these in the transaction that made the change. The work grows with the pairs named.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import partial

from assessments.judgments.derive_inputs import (
    CopyRow,
    Pair,
    Scope,
    items_and_copies,
    opinions_claims_and_grades,
    pooled_texts,
    topics_with_new_texts,
)
from assessments.judgments.official import Official, Opinion, PairOpinions
from assessments.models import Copy, OfficialGrade, PendingTopic, Plan, QueueItem
from assessments.queue.state import (
    ClaimRow,
    QueueRow,
    as_copy_of,
    plan_of,
    recount,
    turn_of,
    with_state,
)
from campaigns.models import Campaign
from campaigns.storage.database import in_chunks, insert_rows, write_each, writing
from campaigns.storage.sql import execute, execute_for_each, places, select

# With more documents than this, reading their whole topic is quicker.
FEW_DOCUMENTS = 200
TOPICS_AT_ONCE = 50
PAIRS_AT_ONCE = 1000
THIS_PAIR = "topic_id = %s AND document = %s"
NO_OPINIONS = PairOpinions()

# A topic's primary key, and a digest.
Text = tuple[int, str]


def derive_pairs(
    campaign: Campaign, topic_id: int, documents: Collection[str], plan: Plan | None = None
) -> None:
    """After their judgments or claims changed. `plan` is the campaign's, if already read."""
    with writing(campaign):
        for scope in _scopes({topic_id: documents}):
            _derive(plan or plan_of(campaign), *_widened(scope))


def derive_topics(campaign: Campaign, topic_ids: Collection[int] | None = None) -> None:
    """The same for whole topics; by default, all of them."""
    with writing(campaign):
        plan = plan_of(campaign)
        if topic_ids is None:
            topic_ids = list(campaign.topics.values_list("pk", flat=True))
        for scope in _scopes(dict.fromkeys(topic_ids)):
            _derive(plan, *_widened(scope))


def follow_pool(campaign: Campaign, pairs: Mapping[int, Collection[str] | None]) -> None:
    """After these documents, by topic, entered or left the pool or got a text. None is all."""
    with writing(campaign):
        plan = plan_of(campaign)
        for scope in _scopes(pairs):
            _follow_pool(campaign, scope, plan)


def follow_texts(campaign: Campaign) -> None:
    """Take in documents that have arrived, in short transactions."""
    topics = [{pk: None} for pk in topics_with_new_texts(campaign)]
    write_each(campaign, topics, partial(follow_pool, campaign))


def derive_later(pairs_by_topic: Mapping[int, int]) -> None:
    """After a change to so many judgments that assessors should not wait for what follows."""
    execute_for_each(
        "INSERT INTO assessments_pendingtopic (topic_id, pairs) VALUES (%s, %s) "
        "ON CONFLICT DO NOTHING",
        pairs_by_topic.items(),
    )


def derive_pending(campaign: Campaign) -> None:
    """In short transactions. The qrels' readers call this first, so none sees half an import."""
    query = (
        "SELECT topic_id, pairs FROM assessments_pendingtopic JOIN campaigns_topic t "
        f"ON t.id = topic_id WHERE campaign_id = %s ORDER BY topic_id LIMIT {TOPICS_AT_ONCE}"
    )
    while select(query, campaign.pk):
        with writing(campaign):
            topic_ids, size = [], 0
            for topic_id, pairs in select(query, campaign.pk):
                if size < PAIRS_AT_ONCE:
                    topic_ids.append(topic_id)
                    size += pairs
            PendingTopic.objects.filter(topic__in=topic_ids).delete()
            derive_topics(campaign, topic_ids)


def derive_all_pending() -> None:
    """Finish an upgrade that changed how grades are derived, or an interrupted import."""
    campaigns = Campaign.objects.filter(pk__in=PendingTopic.objects.values("topic__campaign"))
    for campaign in list(campaigns):
        derive_pending(campaign)


def _scopes(pairs: Mapping[int, Collection[str] | None]) -> Iterator[Scope]:
    if len(pairs) == 1:
        [(topic_id, documents)] = pairs.items()
        if documents is not None and len(documents) <= FEW_DOCUMENTS:
            yield Scope([topic_id], set(documents))
            return
    yield from map(Scope, in_chunks(sorted(pairs), TOPICS_AT_ONCE))


def _widened(
    scope: Scope, more_digests: Collection[str] = ()
) -> tuple[Scope, dict[Pair, QueueRow], dict[Pair, CopyRow]]:
    """With every pair that has the same text as one in the scope."""
    items, copies = items_and_copies(scope, more_digests)
    if scope.documents is None:
        return scope, items, copies
    documents = {*scope.documents, *(document for _, document in (*items, *copies))}
    if len(documents) > 2 * FEW_DOCUMENTS:
        return _widened(Scope(scope.topic_ids))
    return Scope(scope.topic_ids, documents), items, copies


def _follow_pool(campaign: Campaign, scope: Scope, plan: Plan) -> None:
    texts = pooled_texts(campaign, scope)
    wider, stored, copies = _widened(scope, set(texts.values()) if scope.documents else ())
    gone = [pair for pair in stored if scope.covers(pair) and pair not in texts]
    changed = {
        pair: digest
        for pair, digest in texts.items()
        if pair not in stored or stored[pair].digest != digest
    }
    if not (gone or changed):
        return
    execute_for_each(f"DELETE FROM assessments_queueitem WHERE {THIS_PAIR}", gone)
    execute_for_each(f"DELETE FROM assessments_claim WHERE {THIS_PAIR} AND purpose = 'real'", gone)
    recount(removed=[(pair[0], stored.pop(pair)) for pair in gone], added=[])
    query = f"SELECT id, key FROM campaigns_topic WHERE id IN {places(scope.topic_ids)}"
    keys, items = dict(select(query, *scope.topic_ids)), dict(stored)
    for pair, digest in changed.items():
        if pair in stored:
            items[pair] = stored[pair]._replace(digest=digest)
        else:
            items[pair] = QueueRow(pair[1], turn_of(campaign.seed, keys[pair[0]], pair[1]), digest)
    _derive(plan, wider, stored, copies, items)


def _derive(
    plan: Plan,
    scope: Scope,
    stored: dict[Pair, QueueRow],
    copies: dict[Pair, CopyRow],
    items: dict[Pair, QueueRow] | None = None,
) -> None:
    """`items` are the `stored` ones as the pool and the texts now have them, if that differs."""
    items = stored if items is None else items
    digests = {pair: each.digest for rows in (copies, items) for pair, each in rows.items()}
    opinions, claims, grades = opinions_claims_and_grades(scope, set(digests.values()) - {""})
    originals = _originals(opinions, digests)
    # The pairs that would take the grade of an identical text.
    unjudged = {
        pair: (pair[0], digest)
        for pair, digest in digests.items()
        if digest
        and (plan.judge_copies_once or pair in copies)
        and not opinions.get(pair, NO_OPINIONS).judgments
    }
    copying = {pair: originals[text] for pair, text in unjudged.items() if text in originals}
    official = {pair: each.official for pair, each in opinions.items() if scope.covers(pair)}
    for pair, (_, shared) in copying.items():
        official[pair] = opinions.get(pair, NO_OPINIONS).official_with(shared)
    _store_grades(grades, {pair: grade for pair, grade in official.items() if grade})
    _store_copies(
        copies,
        {pair: copy._replace(original="") for pair, copy in copies.items()}
        | {pair: CopyRow(digests[pair], original) for pair, (original, _) in copying.items()},
    )
    after = {
        pair: with_state(item, opinions.get(pair, NO_OPINIONS).all, claims.get(pair, ()), plan)
        for pair, item in items.items()
    }
    for pair in claims.keys() & after.keys():
        if spare := _spare_claims(claims[pair], after[pair].owed):
            execute_for_each("DELETE FROM assessments_claim WHERE id = %s", (h[:1] for h in spare))
            kept = [claim for claim in claims[pair] if claim not in spare]
            after[pair] = with_state(items[pair], opinions.get(pair, NO_OPINIONS).all, kept, plan)
    alike: defaultdict[Text, list[Pair]] = defaultdict(list)
    for pair in unjudged.keys() & items.keys():
        alike[unjudged[pair]].append(pair)
    for text, pairs in alike.items():
        if text in originals or (len(pairs) > 1 and plan.judge_copies_once):
            _ask_once(after, pairs, originals.get(text), claims, plan)
    _store_items(stored, after)


def _originals(
    opinions: Mapping[Pair, PairOpinions], digests: Mapping[Pair, str]
) -> dict[Text, tuple[str, list[Opinion]]]:
    """For each text that was judged, the document whose judgments its copies share, and those."""
    found = [
        (all(each.grade is None for each in shared), pair, digest, shared)
        for pair, pair_opinions in (opinions.items() if digests else ())
        for digest, shared in pair_opinions.to_copy(digests.get(pair, "")).items()
    ]
    found.sort(key=lambda each: each[:2], reverse=True)
    return {(topic, digest): (document, shared) for _, (topic, document), digest, shared in found}


def _spare_claims(claims: list[ClaimRow], owed: int) -> list[ClaimRow]:
    """The latest claims beyond what a pair still needs, unless an undo brought them back."""
    real = [claim for claim in claims if not claim.is_check]
    return [claim for claim in real[owed:] if not claim.returned]


def _ask_once(
    items: dict[Pair, QueueRow],
    pairs: list[Pair],
    original: tuple[str, list[Opinion]] | None,
    claims: Mapping[Pair, list[ClaimRow]],
    plan: Plan,
) -> None:
    """Of unjudged pairs with one text, all but one wait for the grade of that one."""
    claimed = [pair for pair in pairs if any(not claim.is_check for claim in claims.get(pair, ()))]
    free = sorted(set(pairs).difference(claimed), key=lambda pair: items[pair].turn)
    if not free:
        return
    asked = min(claimed, default=free[0])
    if original:
        asked = free[0][0], original[0]
        if asked in pairs or asked not in items or items[asked].digest != items[free[0]].digest:
            # The judged document has left the pool or changed, so a copy stands in for it.
            asked = free[0]
            items[asked] = with_state(items[asked], original[1], claims.get(asked, ()), plan)
    for pair in free:
        if pair != asked:
            items[pair] = as_copy_of(items[pair], items[asked])


def _store_grades(before: Mapping[Pair, Official], after: Mapping[Pair, Official]) -> None:
    """A changed grade is a new row, which is how `assessments.judgments.qrels` notices it."""
    stale = [pair for pair, grade in before.items() if after.get(pair) != grade]
    added = [(*pair, *grade) for pair, grade in after.items() if before.get(pair) != grade]
    if topics := {row[0] for rows in (stale, added) for row in rows}:
        execute_for_each(f"DELETE FROM assessments_officialgrade WHERE {THIS_PAIR}", stale)
        rows = ((*row[:4], bool(row[4])) for row in added)
        insert_rows(OfficialGrade, ["topic_id", "document", *Official._fields], rows)
        raise_revision = "UPDATE campaigns_topic SET revision = revision + 1 WHERE id IN"
        execute(f"{raise_revision} {places(topics)}", *topics)


def _store_copies(before: Mapping[Pair, CopyRow], after: Mapping[Pair, CopyRow]) -> None:
    if changed := [pair for pair, copy in after.items() if before.get(pair) != copy]:
        execute_for_each(f"DELETE FROM assessments_copy WHERE {THIS_PAIR}", changed)
        rows = ((*pair, *after[pair]) for pair in changed)
        insert_rows(Copy, ["topic_id", "document", *CopyRow._fields], rows)


def _store_items(before: Mapping[Pair, QueueRow], after: Mapping[Pair, QueueRow]) -> None:
    changed = [(pair, item) for pair, item in after.items() if before.get(pair) != item]
    if new := [(pair[0], *item) for pair, item in changed if pair not in before]:
        insert_rows(QueueItem, ["topic_id", *QueueRow._fields], new)
    execute_for_each(
        "UPDATE assessments_queueitem SET digest = %s, state = %s, owed = %s, seen_by = %s "
        f"WHERE {THIS_PAIR}",
        ((i.digest, i.state, i.owed, i.seen_by, *pair) for pair, i in changed if pair in before),
    )
    recount(
        removed=((pair[0], before[pair]) for pair, _ in changed if pair in before),
        added=((pair[0], item) for pair, item in changed),
    )
