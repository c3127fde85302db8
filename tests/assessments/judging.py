"""Small pools, and a desk worked the way its page works it."""

import json
from itertools import count

import lxml.html
import polars as pl
from django.urls import reverse

from assessments.judgments.derive import derive_pairs
from assessments.models import Judgment, OfficialGrade, Source
from campaigns.documents.importing import store_documents
from pooling.pools.entries import NewEntry, change_pool
from tests.cast import client_of

_ids = count()


def store(campaign, texts, **columns):
    frame = pl.DataFrame({"id": list(texts), "text": list(texts.values())})
    rest = {"line": 1, "title": "", "url": "", "is_html": False, "fields": "{}"} | columns
    frame = frame.with_columns(**{name: pl.lit(value) for name, value in rest.items()})
    store_documents(campaign=campaign, frames=[("documents", frame)], replace=True)


def pool(campaign, key, documents, *, with_text=True, **wording):
    """A topic with these documents pooled: a list of ids, or how many."""
    if isinstance(documents, int):
        documents = [f"{key}-d{number}" for number in range(documents)]
    topic, _ = campaign.topics.get_or_create(key=key, defaults={"title": "river floods"} | wording)
    if with_text:
        store(campaign, {document: f"The text of {document}." for document in documents})
    ranked = enumerate(documents, 1)
    change_pool(campaign, add=[NewEntry(topic.pk, key, "depth", rank) for rank, key in ranked])
    return topic


def label(topic, grades, kind="import", name="qrels", purpose="real"):
    """Judgments made elsewhere."""
    source, _ = Source.objects.get_or_create(campaign=topic.campaign, kind=kind, name=name)
    for document, grade in grades.items():
        topic.judgments.create(source=source, document=document, grade=grade, purpose=purpose)
    derive_pairs(topic.campaign, topic.pk, grades)


def qrels(campaign):
    grades = OfficialGrade.objects.filter(topic__campaign=campaign)
    return dict(grades.values_list("document", "grade"))


def history(campaign):
    judgments = Judgment.objects.filter(topic__campaign=campaign).order_by("pk")
    return list(judgments.values_list("document", "verdict", "grade"))


class Desk:
    def __init__(self, campaign, user, client=None):
        self.url = reverse("desk-sync", args=[campaign.slug])
        self.user, self.client = user, client or client_of(user)
        self.cards = {}
        self.send()

    def send(self, *acts, **fields):
        data = {"assessor": self.user.pk, "acts": json.dumps(acts), "history": "1"}
        response = self.client.post(self.url, data | {"cards": " ".join(self.cards)} | fields)
        assert response.headers["Desk-Received"] == str(len(acts))
        self.html = response.text
        self.reply = lxml.html.fragment_fromstring(self.html, create_parent=True)
        self.cards |= {card.get("data-card"): card for card in self.reply.find_class("card")}
        self.standing = self.reply.get_element_by_id("standing")
        self.tickets = self.standing.get("data-hand").split()

    @property
    def hand(self):
        return [self.cards[ticket].get("data-document") for ticket in self.tickets]

    def act(self, do, document=None, **fields):
        """An act on a document that this desk has been shown; by default the one on show."""
        named = {card.get("data-document"): ticket for ticket, card in self.cards.items()}
        ticket = named[document] if document else self.tickets[0]
        return {"id": f"act-{next(_ids)}", "card": ticket, "do": str(do)} | fields

    def press(self, do, document=None, **fields):
        document_shown = document or self.hand[0]
        self.send(self.act(do, document, **fields))
        return document_shown

    def finish(self, grade=0):
        shown = []
        while self.hand:
            shown.append(self.press(grade))
        return shown

    def leave(self):
        seen = self.standing.get("data-seen")
        self.client.post(self.url, {"assessor": self.user.pk, "leaving": seen})
