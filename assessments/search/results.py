"""A page of results: each document's title, and its best passage for the query."""

import re
from collections.abc import Sequence
from fnmatch import translate
from typing import NamedTuple

import polars as pl
from django.db.models.functions import Left

from campaigns.documents import stored_documents
from campaigns.language import located_terms, words_of
from campaigns.models import Campaign
from campaigns.rendering.luhn import best_passage
from campaigns.rendering.marking import Terms, mark, terms_to_mark
from campaigns.rendering.pieces import Piece
from pooling.baselines import texts_of
from pooling.baselines.search import words_sought

# The passage is sought in this many characters of a document, and shown with this many.
READ, SHOWN = 20_000, 320


class Result(NamedTuple):
    key: str
    # Safe HTML.
    title: str
    passage: str


def results_for(campaign: Campaign, keys: Sequence[str], query: str) -> list[Result]:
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
        key: Result(key, *marked.parts)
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


def _passage(body: str, terms: Terms) -> str:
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
