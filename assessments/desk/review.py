"""A person's own judgments, to look over and change."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import QuerySet
from django.db.models.functions import Left

from assessments.desk.sitting import Card, Sitting
from assessments.desk.tickets import Tickets
from assessments.latest import current
from assessments.models import Copy, Judgment
from campaigns.documents import stored_documents
from campaigns.rendering.pieces import html_pieces


class Row(NamedTuple):
    judgment: Judgment
    ticket: str
    training: bool
    title: str
    opening: str
    copies: list[str]


def my_judgments(sitting: Sitting) -> QuerySet[Judgment]:
    mine = Judgment.objects.filter(source=sitting.source_id, made_here=True)
    return current(mine.exclude(purpose=Judgment.Purpose.ADJUDICATION))


def rows_of(sitting: Sitting, judgments: Sequence[Judgment]) -> list[Row]:
    keys = {judgment.document for judgment in judgments}
    documents = stored_documents(sitting.campaign).filter(key__in=keys)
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
    tickets = Tickets(sitting.campaign, sitting.user)
    rows = []
    for judgment in judgments:
        card = Card(judgment.topic_id, judgment.document, judgment.purpose == "training")
        title, opening = shown.get(card.document, ("", ""))
        # For a document found by search, they would show what is in the pool.
        private = card.training or judgment.found_by_search
        twins = [] if private else sorted(copies[card.topic_id, card.document])
        rows.append(Row(judgment, tickets.issue(card), card.training, title, opening[:300], twins))
    return rows
