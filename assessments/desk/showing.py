"""What a desk shows. Nothing here reads a run, a model's label or a colleague's grade."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from zlib import crc32

from assessments.desk.claims import Held
from assessments.desk.dealing import place_in, training_to_come
from assessments.desk.sitting import Card, Sitting
from assessments.desk.tickets import Tickets
from assessments.latest import IS_CURRENT
from campaigns.documents import documents_by_key
from campaigns.models import Topic
from campaigns.rendering import Reading, ToRead, readings_of
from campaigns.sql import places, select

# A reply stops at the card that takes it past this many characters; the page asks for the rest.
REPLY_SIZE = 300_000


class Brief(NamedTuple):
    """A topic, with one person's notes and terms."""

    topic: Topic
    notes: str
    terms: str
    ticket: str

    @property
    def version(self) -> str:
        """Changes when an organizer rewords the topic, so that open desks get the new wording."""
        return f"{self.topic.pk}-{crc32(repr(self.topic.wording).encode())}"


class Face(NamedTuple):
    ticket: str
    topic: Topic
    reading: Reading
    training: bool
    note: str


class Saved(NamedTuple):
    ticket: str
    document: str
    grade_name: str | None


@dataclass(frozen=True)
class Standing:
    training: bool = False
    judged: int = 0
    left: int = 0
    put_off: int = 0
    left_in_all: int = 0
    seconds_left: float | None = None

    @property
    def size(self) -> int:
        return self.judged + self.left


def briefs_for(sitting: Sitting, topic_ids: Collection[int]) -> dict[int, Brief]:
    tickets = Tickets(sitting.campaign, sitting.user)
    rows = select(
        "SELECT t.id, key, title, description, narrative, COALESCE(notes, ''), COALESCE(terms, '') "
        "FROM campaigns_topic t LEFT JOIN assessments_seat s ON s.topic_id = t.id "
        f"AND source_id = %s WHERE t.id IN {places(topic_ids)}",
        *(sitting.source_id, *topic_ids),
    )
    return {
        pk: Brief(
            Topic(pk=pk, key=key, title=title, description=description, narrative=narrative),
            notes,
            terms,
            tickets.issue(Card(pk, "")),
        )
        for pk, key, title, description, narrative, notes, terms in rows
    }


def faces_of(sitting: Sitting, hand: Sequence[Held], briefs: dict[int, Brief]) -> list[Face]:
    tickets = Tickets(sitting.campaign, sitting.user)
    documents = documents_by_key(sitting.campaign, [held.card.document for held in hand])
    wanted, size = [], 0
    for card, *_ in hand:
        brief, document = briefs[card.topic_id], documents.get(card.document)
        wanted.append(ToRead(card.document, document, brief.topic, brief.terms))
        if document and (size := size + len(document.text)) > REPLY_SIZE:
            break
    return [
        Face(tickets.issue(card), briefs[card.topic_id].topic, reading, card.training, note)
        for (card, _, _, note), reading in zip(
            hand, readings_of(sitting.campaign, wanted), strict=False
        )
    ]


def standing_of(sitting: Sitting, held: Sequence[Held]) -> Standing:
    """Check items count like any pair, or the figures would give them away."""
    first = next((each.card for each in held if not each.waiting), None)
    if first is None:
        return Standing()
    if first.training:
        left = len(training_to_come(sitting)) + sum(each.card.training for each in held)
        return Standing(training=True, left=left)
    place = place_in(sitting, first.topic_id)
    to_come = place.available + place.checks_to_come
    in_all = to_come + len(held) + sitting.left_elsewhere
    return Standing(
        judged=place.judged,
        left=to_come + sum(each.card.topic_id == first.topic_id for each in held),
        put_off=sum(each.waiting for each in held),
        left_in_all=in_all,
        seconds_left=None if (pace := sitting.pace) is None else pace * in_all,
    )


def last_saved(sitting: Sitting, limit: int) -> list[Saved]:
    """The person's judgments that still stand, newest first."""
    rows = select(
        "SELECT topic_id, document, purpose, g.name FROM assessments_judgment "
        "LEFT JOIN campaigns_grade g ON g.campaign_id = %s AND g.value = grade "
        f"WHERE source_id = %s AND made_here AND purpose <> 'adjudication' AND {IS_CURRENT} "
        f"ORDER BY assessments_judgment.id DESC LIMIT {limit:d}",
        *(sitting.campaign.pk, sitting.source_id),
    )
    tickets = Tickets(sitting.campaign, sitting.user)
    return [
        Saved(tickets.issue(Card(topic_id, document, purpose == "training")), document, name)
        for topic_id, document, purpose, name in rows
    ]
