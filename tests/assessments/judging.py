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
        self.pairs = {}
        self.send()

    def send(self, *actions, **fields):
        data = {"assessor": self.user.pk, "actions": json.dumps(actions), "history": "1"}
        response = self.client.post(self.url, data | {"pairs": " ".join(self.pairs)} | fields)
        assert response.headers["Desk-Received"] == str(len(actions))
        self.html = response.text
        self.reply = lxml.html.fragment_fromstring(self.html, create_parent=True)
        self.pairs |= {pair.get("data-pair"): pair for pair in self.reply.find_class("pair")}
        self.progress = self.reply.get_element_by_id("progress")
        self.tokens = self.progress.get("data-batch").split()

    @property
    def batch(self):
        return [self.pairs[token].get("data-document") for token in self.tokens]

    def action(self, do, document=None, **fields):
        """An action on a document that this desk has been shown; by default the one on show."""
        named = {pair.get("data-document"): token for token, pair in self.pairs.items()}
        token = named[document] if document else self.tokens[0]
        return {"id": f"action-{next(_ids)}", "pair": token, "do": str(do)} | fields

    def press(self, do, document=None, **fields):
        document_shown = document or self.batch[0]
        self.send(self.action(do, document, **fields))
        return document_shown

    def finish(self, grade=0):
        shown = []
        while self.batch:
            shown.append(self.press(grade))
        return shown

    def leave(self):
        seen = self.progress.get("data-seen")
        self.client.post(self.url, {"assessor": self.user.pk, "leaving": seen})
