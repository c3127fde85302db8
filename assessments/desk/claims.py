"""The pairs on a desk. Those not put off are its hand, in the order that they will be shown."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import QuerySet

from assessments.desk.session import DeskPair, DeskSession
from assessments.judgments.derive import derive_pairs
from assessments.models import Claim, Seat
from campaigns.models import Campaign
from campaigns.storage.database import insert_rows
from campaigns.storage.sql import execute, places, select

# A set pair `p` that still needs real judgments gets those, and is not dealt as a check.
NOT_WANTED = (
    "NOT EXISTS (SELECT 1 FROM assessments_queueitem q WHERE q.topic_id = p.topic_id "
    "AND q.document = p.document AND q.state IN ('open', 'taken', 'copy'))"
)


class ClaimedPair(NamedTuple):
    card: DeskPair
    position: int
    waiting: bool
    note: str


def purposes(card: DeskPair) -> tuple[str, ...]:
    return ("training",) if card.training else ("real", "check")


def on_desk(sitting: DeskSession) -> list[ClaimedPair]:
    rows = select(
        "SELECT topic_id, document, purpose, position, waiting, note FROM assessments_claim "
        "WHERE source_id = %s ORDER BY position, id",
        sitting.source_id,
    )
    return [
        ClaimedPair(DeskPair(topic_id, document, purpose == "training"), *rest)
        for topic_id, document, purpose, *rest in rows
    ]


def add(sitting: DeskSession, pairs: Sequence[tuple[int, str, str]]) -> None:
    """Put these (topic, document, purpose) at the end of the hand."""
    last = max((held.position for held in on_desk(sitting)), default=0)
    rows = [(*pair, position) for position, pair in enumerate(pairs, last + 1)]
    columns = ["topic_id", "document", "purpose", "position"]
    insert_rows(Claim, columns, rows, source_id=sitting.source_id)


def remove_claim(sitting: DeskSession, card: DeskPair) -> str | None:
    """Take the card off the desk. Returns the purpose that it was dealt for, if it was there."""
    mine, values = _mine(sitting, card)
    for purpose in purposes(card):
        if execute(
            f"DELETE FROM assessments_claim WHERE {mine} AND purpose = %s", *values, purpose
        ):
            return purpose
    return None


def put_off(sitting: DeskSession, card: DeskPair, note: str) -> None:
    mine, values = _mine(sitting, card)
    execute(
        "UPDATE assessments_claim SET waiting = %s, times_put_off = times_put_off + 1, note = %s "
        f"WHERE {mine}",
        *(True, note, *values),
    )


def put_first(sitting: DeskSession, card: DeskPair, purpose: str, note: str) -> None:
    Claim.objects.update_or_create(
        source_id=sitting.source_id,
        topic_id=card.topic_id,
        document=card.document,
        purpose=purpose,
        defaults={"position": 0, "returned": True, "note": note},
    )
    move_first(sitting, card)


def move_first(sitting: DeskSession, card: DeskPair) -> None:
    mine, values = _mine(sitting, card)
    first = min((held.position for held in on_desk(sitting)), default=0)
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
        Seat.objects.filter(topic=topic_id, source__in=holders[topic_id]).update(last_turn=-1)
        derive_pairs(campaign, topic_id, released)
    return bool(documents)


def _mine(sitting: DeskSession, card: DeskPair) -> tuple[str, list[int | str]]:
    kinds = purposes(card)
    condition = f"topic_id = %s AND document = %s AND source_id = %s AND purpose IN {places(kinds)}"
    return condition, [card.topic_id, card.document, sitting.source_id, *kinds]
