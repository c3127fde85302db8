"""The pairs that a desk has claimed. Those not put off are its batch, shown in order."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import QuerySet

from assessments.desk.session import DeskPair, DeskSession
from assessments.judgments.derive import derive_pairs
from assessments.models import Claim, TopicState
from campaigns.models import Campaign
from campaigns.storage.database import insert_rows
from campaigns.storage.sql import execute, places, select

# A set pair `p` that still needs real judgments gets those, and is not shown as a check.
NOT_WANTED = (
    "NOT EXISTS (SELECT 1 FROM assessments_queueitem q WHERE q.topic_id = p.topic_id "
    "AND q.document = p.document AND q.state IN ('open', 'taken', 'copy'))"
)


class ClaimedPair(NamedTuple):
    pair: DeskPair
    position: int
    waiting: bool
    note: str


def purposes(pair: DeskPair) -> tuple[str, ...]:
    return ("training",) if pair.training else ("real", "check")


def on_desk(session: DeskSession) -> list[ClaimedPair]:
    rows = select(
        "SELECT topic_id, document, purpose, position, waiting, note FROM assessments_claim "
        "WHERE source_id = %s ORDER BY position, id",
        session.source_id,
    )
    return [
        ClaimedPair(DeskPair(topic_id, document, purpose == "training"), *rest)
        for topic_id, document, purpose, *rest in rows
    ]


def add(session: DeskSession, pairs: Sequence[tuple[int, str, str]]) -> None:
    """Put these (topic, document, purpose) at the end of the batch."""
    last = max((claimed.position for claimed in on_desk(session)), default=0)
    rows = [(*pair, position) for position, pair in enumerate(pairs, last + 1)]
    columns = ["topic_id", "document", "purpose", "position"]
    insert_rows(Claim, columns, rows, source_id=session.source_id)


def remove_claim(session: DeskSession, pair: DeskPair) -> str | None:
    """Returns the purpose that the pair was claimed for, if it was claimed."""
    mine, values = _mine(session, pair)
    for purpose in purposes(pair):
        if execute(
            f"DELETE FROM assessments_claim WHERE {mine} AND purpose = %s", *values, purpose
        ):
            return purpose
    return None


def put_off(session: DeskSession, pair: DeskPair, note: str) -> None:
    mine, values = _mine(session, pair)
    execute(
        "UPDATE assessments_claim SET waiting = %s, times_put_off = times_put_off + 1, note = %s "
        f"WHERE {mine}",
        *(True, note, *values),
    )


def put_first(session: DeskSession, pair: DeskPair, purpose: str, note: str) -> None:
    Claim.objects.update_or_create(
        source_id=session.source_id,
        topic_id=pair.topic_id,
        document=pair.document,
        purpose=purpose,
        defaults={"position": 0, "returned": True, "note": note},
    )
    move_first(session, pair)


def move_first(session: DeskSession, pair: DeskPair) -> None:
    mine, values = _mine(session, pair)
    first = min((claimed.position for claimed in on_desk(session)), default=0)
    execute(
        f"UPDATE assessments_claim SET waiting = %s, position = %s WHERE {mine}",
        *(False, first - 1, *values),
    )


def release(campaign: Campaign, claims: QuerySet[Claim]) -> bool:
    """Return these pairs to the queue. Whether there were any."""
    documents, holders = defaultdict(set), defaultdict(set)
    for topic_id, document, source_id in claims.values_list("topic", "document", "source"):
        documents[topic_id].add(document)
        holders[topic_id].add(source_id)
    if documents:
        claims.delete()
    for topic_id, released in documents.items():
        TopicState.objects.filter(topic=topic_id, source__in=holders[topic_id]).update(last_turn=-1)
        derive_pairs(campaign, topic_id, released)
    return bool(documents)


def _mine(session: DeskSession, pair: DeskPair) -> tuple[str, list[int | str]]:
    kinds = purposes(pair)
    condition = f"topic_id = %s AND document = %s AND source_id = %s AND purpose IN {places(kinds)}"
    return condition, [pair.topic_id, pair.document, session.source_id, *kinds]
