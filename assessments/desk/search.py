"""Searching within a topic, and judging what is found. It is as blind as the desk."""

import re
from collections.abc import Collection, Sequence
from fnmatch import translate
from typing import NamedTuple

import polars as pl
from django.db.models import QuerySet
from django.db.models.functions import Left

from assessments.judgments.latest import current
from assessments.judgments.record import UP_TO_DATE, PageVersion, judge
from assessments.models import Judgment
from assessments.queue.assignments import topics_for
from campaigns.documents.highlighting import HighlightTerms, best_passage, mark, terms_to_mark
from campaigns.documents.pieces import Piece
from campaigns.documents.stored import stored_documents
from campaigns.language.analyzer import located_terms, words_of
from campaigns.models import Campaign, Topic, User
from campaigns.people.access import Access, May
from campaigns.storage.database import writing
from poolhouse_core.refusal import Refusal
from pooling.retrieval.corpus import texts_of
from pooling.retrieval.search import words_sought

# The passage is sought in this many characters of a document, and shown with this many.
READ, SHOWN = 20_000, 320


def searchable_topics(access: Access) -> QuerySet[Topic]:
    if access.allows(May.ORGANIZE):
        return access.campaign.topics.filter(excluded_because="")
    return topics_for(access.campaign, access.user)


def own_judgments(user: User, topic: Topic, documents: Collection[str]) -> dict[str, Judgment]:
    rows = Judgment.objects.filter(
        topic=topic,
        document__in=documents,
        made_here=True,
        purpose__in=[Judgment.Purpose.REAL, Judgment.Purpose.CHECK],
    ).select_related("source")
    return {
        row.document: row for row in current(rows).order_by("pk") if row.source.user_id == user.pk
    }


def judge_find(
    *,
    user: User,
    topic: Topic,
    document: str,
    grade: int | None,
    note: str = "",
    seconds: float | None = None,
    receipt: str = "",
    shown: PageVersion = UP_TO_DATE,
) -> None:
    """Changing a grade that was given at the desk does not mark the document as found by search."""
    campaign = topic.campaign
    with writing(campaign):
        if not stored_documents(campaign).filter(key=document).exists():
            raise Refusal("The campaign has no such document. Search again.")
        judge(
            campaign=campaign,
            user=user,
            topic_id=topic.pk,
            document=document,
            grade=grade,
            note=note,
            seconds=seconds,
            found_by_search=True,
            receipt=receipt,
            shown=shown,
        )


class SearchResult(NamedTuple):
    key: str
    # Safe HTML.
    title: str
    passage: str


def results_for(campaign: Campaign, keys: Sequence[str], query: str) -> list[SearchResult]:
    documents = stored_documents(campaign).filter(key__in=keys)
    rows = list(documents.values_list("key", Left("title", 200), Left("text", READ), "is_html"))
    if not rows:
        return []
    frame = pl.DataFrame(rows, ["id", "title", "text", "is_html"], orient="row")
    bodies = texts_of(frame.with_columns(title=pl.lit("")))["text"]
    sought = words_to_mark(query, " ".join([*frame["title"], *bodies]))
    terms = terms_to_mark(campaign.language, sought, "", "")
    shown = [
        ([[Piece(title.strip())], [Piece(_passage(" ".join(body.split()), terms))]], terms)
        for title, body in zip(frame["title"], bodies, strict=True)
    ]
    results = {
        key: SearchResult(key, *marked.parts)
        for key, marked in zip(frame["id"], mark(shown), strict=True)
    }
    return [results[key] for key in keys if key in results]


def words_to_mark(query: str, text: str) -> str:
    """The query's words, with each truncated one spelled as `text` has it."""
    words = words_sought(query)
    truncated = [word for word in words if re.search("[*?]", word)]
    whole = [word for word in words if word not in truncated]
    if truncated:
        fits = re.compile("|".join(map(translate, truncated)), re.IGNORECASE)
        whole += sorted(filter(fits.match, set(words_of(text))))
    return " ".join(whole)


def _passage(body: str, terms: HighlightTerms) -> str:
    start = 0
    if len(body) > SHOWN:
        words = located_terms(body, terms.analyzer)
        start, _ = best_passage(body, words, terms.of_topic) or (0, 0)
        hit = next((at for (at, _), term in words if at >= start and term in terms.of_topic), 0)
        # In a long sentence, begin shortly before its first hit.
        start = next((at for (at, _), _ in words if at >= max(start, hit - SHOWN // 3)), 0)
    shown = body[start : start + SHOWN]
    if start + SHOWN < len(body):
        shown = re.sub(r"\s\S{0,30}$", "", shown) + " …"
    return f"… {shown}" if start else shown
