"""What a desk shows. Nothing here reads a run, a model's label or a colleague's grade."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from zlib import crc32

from django.db.models import QuerySet
from django.db.models.functions import Left

from assessments.desk.claims import ClaimedPair
from assessments.desk.next_pairs import position_in, training_to_come
from assessments.desk.session import DeskPair, DeskSession, PairTokens
from assessments.judgments.latest import IS_CURRENT, current
from assessments.models import Copy, Judgment
from campaigns.documents.pieces import html_pieces
from campaigns.documents.rendering import DocumentToRender, RenderedDocument, render_documents
from campaigns.documents.stored import documents_by_key, stored_documents
from campaigns.models import Campaign, Grade, Topic
from campaigns.storage.sql import places, select

# A reply stops at the pair that takes it past this many characters; the page asks for the rest.
REPLY_SIZE = 300_000

REASONS = [
    "The text is missing or broken",
    "I cannot read this language",
    "The topic is unclear",
    "It takes knowledge that I lack",
]


class TopicPanel(NamedTuple):
    """A topic, with one person's notes and terms."""

    topic: Topic
    notes: str
    terms: str
    token: str

    @property
    def version(self) -> str:
        """Changes when an organizer rewords the topic, so that open desks get the new wording."""
        return f"{self.topic.pk}-{crc32(repr(self.topic.wording).encode())}"


class ShownDocument(NamedTuple):
    token: str
    topic: Topic
    rendered: RenderedDocument
    training: bool
    note: str


class SavedJudgment(NamedTuple):
    token: str
    document: str
    grade_name: str | None


@dataclass(frozen=True)
class DeskProgress:
    training: bool = False
    judged: int = 0
    left: int = 0
    put_off: int = 0
    left_in_all: int = 0
    seconds_left: float | None = None

    @property
    def size(self) -> int:
        return self.judged + self.left


def topic_panels(session: DeskSession, topic_ids: Collection[int]) -> dict[int, TopicPanel]:
    tokens = PairTokens(session.campaign, session.user)
    rows = select(
        "SELECT t.id, key, title, description, narrative, COALESCE(notes, ''), COALESCE(terms, '') "
        "FROM campaigns_topic t LEFT JOIN assessments_topicstate s ON s.topic_id = t.id "
        f"AND source_id = %s WHERE t.id IN {places(topic_ids)}",
        *(session.source_id, *topic_ids),
    )
    return {
        pk: TopicPanel(
            Topic(pk=pk, key=key, title=title, description=description, narrative=narrative),
            notes,
            terms,
            tokens.issue(DeskPair(pk, "")),
        )
        for pk, key, title, description, narrative, notes, terms in rows
    }


def shown_documents(
    session: DeskSession, batch: Sequence[ClaimedPair], panels: dict[int, TopicPanel]
) -> list[ShownDocument]:
    tokens = PairTokens(session.campaign, session.user)
    documents = documents_by_key(session.campaign, [claimed.pair.document for claimed in batch])
    wanted, size = [], 0
    for pair, *_ in batch:
        panel, document = panels[pair.topic_id], documents.get(pair.document)
        wanted.append(DocumentToRender(pair.document, document, panel.topic, panel.terms, part=1))
        if document and (size := size + len(document.text)) > REPLY_SIZE:
            break
    return [
        ShownDocument(
            tokens.issue(pair), panels[pair.topic_id].topic, rendered, pair.training, note
        )
        for (pair, _, _, note), rendered in zip(
            batch, render_documents(session.campaign, wanted), strict=False
        )
    ]


def desk_progress(session: DeskSession, claimed: Sequence[ClaimedPair]) -> DeskProgress:
    """Check items count like any pair, or the figures would give them away."""
    first = next((each.pair for each in claimed if not each.waiting), None)
    if first is None:
        return DeskProgress()
    if first.training:
        left = len(training_to_come(session)) + sum(each.pair.training for each in claimed)
        return DeskProgress(training=True, left=left)
    place = position_in(session, first.topic_id)
    to_come = place.available + place.checks_to_come
    in_all = to_come + len(claimed) + session.left_elsewhere
    return DeskProgress(
        judged=place.judged,
        left=to_come + sum(each.pair.topic_id == first.topic_id for each in claimed),
        put_off=sum(each.waiting for each in claimed),
        left_in_all=in_all,
        seconds_left=None if (pace := session.pace) is None else pace * in_all,
    )


def last_saved(session: DeskSession, limit: int) -> list[SavedJudgment]:
    """The person's judgments that still stand, newest first."""
    rows = select(
        "SELECT topic_id, document, purpose, g.name FROM assessments_judgment "
        "LEFT JOIN campaigns_grade g ON g.campaign_id = %s AND g.value = grade "
        f"WHERE source_id = %s AND made_here AND purpose <> 'adjudication' AND {IS_CURRENT} "
        f"ORDER BY assessments_judgment.id DESC LIMIT {limit:d}",
        *(session.campaign.pk, session.source_id),
    )
    tokens = PairTokens(session.campaign, session.user)
    return [
        SavedJudgment(
            tokens.issue(DeskPair(topic_id, document, purpose == "training")), document, name
        )
        for topic_id, document, purpose, name in rows
    ]


class Button(NamedTuple):
    grade: Grade
    key: str


def grade_buttons(campaign: Campaign) -> list[Button]:
    """A grade's key is its number. Where numbers pass 9, it is its place among the first ten."""
    grades = list(campaign.grades.filter(value__gte=0))
    if all(grade.value <= 9 for grade in grades):
        return [Button(grade, str(grade.value)) for grade in grades]
    return [Button(grade, str(place) if place <= 9 else "") for place, grade in enumerate(grades)]


class ReviewRow(NamedTuple):
    judgment: Judgment
    token: str
    training: bool
    title: str
    opening: str
    copies: list[str]


def my_judgments(session: DeskSession) -> QuerySet[Judgment]:
    mine = Judgment.objects.filter(source=session.source_id, made_here=True)
    return current(mine.exclude(purpose=Judgment.Purpose.ADJUDICATION))


def review_rows(session: DeskSession, judgments: Sequence[Judgment]) -> list[ReviewRow]:
    keys = {judgment.document for judgment in judgments}
    documents = stored_documents(session.campaign).filter(key__in=keys)
    shown = {
        key: (title, " ".join(piece.text for piece in html_pieces(text)) if is_html else text)
        for key, title, is_html, text in documents.values_list(
            "key", "title", "is_html", Left("text", 5000)
        )
    }
    copies = defaultdict(set)
    repeats = Copy.objects.filter(
        topic__in={each.topic_id for each in judgments}, original__in=keys
    )
    for topic_id, original, copy in repeats.values_list("topic", "original", "document"):
        copies[topic_id, original].add(copy)
    tokens = PairTokens(session.campaign, session.user)
    rows = []
    for judgment in judgments:
        pair = DeskPair(judgment.topic_id, judgment.document, judgment.purpose == "training")
        title, opening = shown.get(pair.document, ("", ""))
        # For a document found by search, they would show what is in the pool.
        private = pair.training or judgment.found_by_search
        same_text = [] if private else sorted(copies[pair.topic_id, pair.document])
        rows.append(
            ReviewRow(judgment, tokens.issue(pair), pair.training, title, opening[:300], same_text)
        )
    return rows
