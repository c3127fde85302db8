"""Reading all that the official grades and the queue of some pairs depend on.

With each pair come the others of its topic that have the same text, since they share judgments.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from assessments.judgments.latest import IS_CURRENT, IS_OUTDATED
from assessments.judgments.official import Official, Opinion, PairOpinions
from assessments.queue.state import ClaimRow, QueueRow
from campaigns.documents.stored import IS_STORED
from campaigns.models import Campaign
from campaigns.storage.sql import places, select

# A topic's primary key, and a document's id.
Pair = tuple[int, str]

BASIS = """CASE
    WHEN purpose = 'adjudication' THEN 'adjudication'
    WHEN purpose = 'check' OR discounted THEN ''
    WHEN kind = 'person' THEN 'people'
    ELSE kind END"""
# A partial index's condition must be repeated word for word, or the index is not used.
WITH_TEXT = "topic_id = %s AND NOT (digest = '')"


class CopyRow(NamedTuple):
    digest: str
    original: str


@dataclass(frozen=True)
class Scope:
    """Whole topics, or a few documents of one."""

    topic_ids: Collection[int]
    documents: Collection[str] | None = None

    @property
    def sql(self) -> tuple[str, list[Any]]:
        condition = f"topic_id IN {places(self.topic_ids)}"
        if self.documents is not None:
            condition += f" AND document IN {places(self.documents)}"
        return condition, [*self.topic_ids, *(self.documents or ())]

    def covers(self, pair: Pair) -> bool:
        return self.documents is None or pair[1] in self.documents


def pooled_texts(campaign: Campaign, scope: Scope) -> dict[Pair, str]:
    """The digest of each pooled pair's text."""
    condition, values = scope.sql
    rows = select(
        "SELECT topic_id, document, (SELECT digest FROM campaigns_document WHERE campaign_id = %s "
        f"AND key = document AND {IS_STORED}) FROM pooling_poolentry WHERE {condition} "
        "ORDER BY topic_id, document",
        *(campaign.pk, *values),
    )
    return {(topic, document): digest or "" for topic, document, digest in rows}


def topics_with_new_texts(campaign: Campaign) -> list[int]:
    """Those in which a pooled pair's text is not the one that the queue knows."""
    rows = select(
        "SELECT DISTINCT topic_id FROM assessments_queueitem q JOIN campaigns_topic t "
        "ON t.id = topic_id WHERE t.campaign_id = %s AND q.digest <> COALESCE((SELECT d.digest "
        "FROM campaigns_document d WHERE d.campaign_id = t.campaign_id AND d.key = q.document "
        f"AND {IS_STORED}), '')",
        campaign.pk,
    )
    return sorted(topic_id for (topic_id,) in rows)


def items_and_copies(
    scope: Scope, more_digests: Collection[str] = ()
) -> tuple[dict[Pair, QueueRow], dict[Pair, CopyRow]]:
    condition, values = scope.sql
    items_where = (
        f"SELECT topic_id, NULL, {', '.join(QueueRow._fields)} FROM assessments_queueitem WHERE"
    )
    copies_where = (
        "SELECT topic_id, original, document, 0, digest, 0, '', 0, '' FROM assessments_copy WHERE"
    )
    parts = [(f"{head} {condition}", values) for head in (copies_where, items_where)]
    if scope.documents is not None:
        texts = " UNION ".join(
            [
                f"SELECT digest FROM assessments_queueitem WHERE {condition}",
                f"SELECT digest FROM assessments_judgment WHERE {condition}",
                *["SELECT CAST(%s AS varchar)"] * len(more_digests),
            ]
        )
        given = [*scope.topic_ids, *values, *values, *more_digests]
        same_text = f"{WITH_TEXT} AND digest IN ({texts})"
        parts += [(f"{head} {same_text}", given) for head in (copies_where, items_where)]
    items, copies = {}, {}
    for topic, original, *item in _union(parts):
        if original is None:
            items[topic, item[0]] = QueueRow(*item)
        else:
            copies[topic, item[0]] = CopyRow(item[2], original)
    return items, copies


def opinions_claims_and_grades(
    scope: Scope, digests: Collection[str]
) -> tuple[dict[Pair, PairOpinions], dict[Pair, list[ClaimRow]], dict[Pair, Official]]:
    """The opinions include those on any document outside the scope that had one of these texts."""
    condition, values = scope.sql
    judged, judged_values = condition, values
    if scope.documents is not None and digests:
        judged = (
            "topic_id = %s AND document IN (SELECT document FROM assessments_judgment WHERE "
            f"{condition} UNION SELECT document FROM assessments_judgment WHERE {WITH_TEXT} "
            f"AND digest IN {places(digests)})"
        )
        judged_values = [*scope.topic_ids, *values, *scope.topic_ids, *digests]
    judgments = (
        f"SELECT assessments_judgment.id, 'judgment', topic_id, document, source_id, {BASIS}, "
        f"grade, made_here, digest, {IS_OUTDATED} FROM assessments_judgment "
        f"JOIN assessments_source s ON s.id = source_id WHERE {judged} AND purpose <> 'training' "
        f"AND (kind <> 'model' OR opted_in) AND {IS_CURRENT}"
    )
    claims = (
        "SELECT id, 'claim', topic_id, document, source_id, purpose, 0, returned, '', FALSE "
        f"FROM assessments_claim WHERE {condition} AND purpose <> 'training'"
    )
    grades = (
        "SELECT id, 'grade', topic_id, document, 0, basis, grade, FALSE, '', outdated "
        f"FROM assessments_officialgrade WHERE {condition}"
    )
    rows_of: defaultdict[Pair, tuple[Any, ...]] = defaultdict(tuple)
    claimed, official = defaultdict(list), {}
    for row in sorted(_union([(judgments, judged_values), (claims, values), (grades, values)])):
        if row[1] == "judgment":
            rows_of[row[2:4]] += (row[4:],)
        elif row[1] == "claim":
            claimed[row[2:4]].append(ClaimRow(row[0], row[4], row[5] == "check", row[7]))
        else:
            official[row[2:4]] = Official(row[6], row[5], bool(row[9]))

    # In a large import, most pairs share their opinions with many others.
    @cache
    def opinions(rows: tuple[Any, ...]) -> PairOpinions:
        return PairOpinions([Opinion(*row) for row in rows])

    return {pair: opinions(rows) for pair, rows in rows_of.items()}, claimed, official


def _union(parts: list[tuple[str, list[Any]]]) -> list[tuple[Any, ...]]:
    """In one trip to the database."""
    sql = " UNION ALL ".join(sql for sql, _ in parts)
    return select(sql, *(value for _, values in parts for value in values))
