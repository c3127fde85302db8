"""Marking a topic's words, an assessor's own terms and the best passage in a document."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from html import escape
from typing import NamedTuple

from django.utils.safestring import SafeString, mark_safe

from campaigns.language import Analyzer, Span, locate, located_terms, words_of_each
from campaigns.rendering.luhn import Word, best_passage, frequent_terms
from campaigns.rendering.pieces import Piece

# Beyond this many characters a document is shown whole, but no longer marked.
MARKED_LENGTH = 3_000_000
# A description's way of asking, which says nothing of its subject.
ASKING = "describe discuss document find identify information looking mention relevant seeking"

# A document's title, fields and body, in that order.
Parts = Sequence[Sequence[Piece]]


@dataclass(frozen=True)
class Terms:
    analyzer: Analyzer
    of_topic: frozenset[str]
    own: frozenset[str]


class Hit(NamedTuple):
    start: int
    end: int
    own: bool


class Marked(NamedTuple):
    parts: list[SafeString]
    hits: int
    has_passage: bool


@lru_cache(maxsize=512)
def terms_to_mark(language: str, title: str, description: str, own: str) -> Terms:
    analyzer = Analyzer(language)

    def terms(text: str) -> frozenset[str]:
        return frozenset(t for _, t in located_terms(text, analyzer, paired_only=True) if t)

    return Terms(analyzer, terms(title) | (terms(description) - terms(ASKING)), terms(own))


def mark(documents: Sequence[tuple[Parts, Terms]]) -> list[Marked]:
    """Each document's parts as HTML. The last is the body, where the passage is looked for."""
    joined = [_joined(parts) for parts, _ in documents]
    split = words_of_each((text for text, _ in joined), pairs=False)
    return [
        _marked(parts, terms, text, starts, locate(text, words, terms.analyzer))
        for (parts, terms), (text, starts), words in zip(documents, joined, split, strict=True)
    ]


def _joined(parts: Parts) -> tuple[str, list[int]]:
    """The text to be marked, and where in it each piece starts."""
    texts, starts, length = [], [], 0
    for piece in (piece for part in parts for piece in part):
        gap = "\n\n" if piece.starts_block else " "
        texts += [gap, piece.text]
        starts.append(length + len(gap))
        length = starts[-1] + len(piece.text)
    return "".join(texts)[:MARKED_LENGTH], starts


def _marked(parts: Parts, terms: Terms, text: str, starts: list[int], words: list[Word]) -> Marked:
    hits = _hits(words, terms)
    body_start = starts[-len(parts[-1])] if parts[-1] else len(text)
    passage = _passage(text, words[bisect_left(words, body_start, key=lambda w: w[0][0]) :], terms)
    offsets = iter(starts)
    marked = [
        mark_safe("".join(_html(piece, next(offsets), hits, passage) for piece in part))
        for part in parts
    ]
    return Marked(marked, len(hits), passage is not None)


def _hits(words: Sequence[Word], terms: Terms) -> list[Hit]:
    wanted = terms.of_topic | terms.own
    hits: list[Hit] = []
    for (start, end), term in words:
        if term in wanted:
            hit = Hit(start, end, term in terms.own)
            if hits and start <= hits[-1].end:
                last = hits.pop()
                hit = Hit(last.start, max(end, last.end), last.own or hit.own)
            hits.append(hit)
    return hits


def _passage(text: str, words: Sequence[Word], terms: Terms) -> Span | None:
    """What matters to an assessor is the topic; failing that, what the document dwells on."""
    about_topic = best_passage(text, words, terms.of_topic | terms.own)
    return about_topic or best_passage(text, words, frequent_terms(words))


def _html(piece: Piece, offset: int, hits: Sequence[Hit], passage: Span | None) -> str:
    def between(start: int, end: int) -> str:
        written = []
        for index in range(bisect_right(hits, start, key=lambda hit: hit.end), len(hits)):
            hit = hits[index]
            if hit.start >= end or start == end:
                break
            begin, stop = max(hit.start, start), min(hit.end, end)
            opening = '<mark class="own">' if hit.own else "<mark>"
            written += [text(start, begin), opening, text(begin, stop), "</mark>"]
            start = stop
        return "".join(written) + text(start, end)

    def text(start: int, end: int) -> str:
        return escape(piece.text[start - offset : end - offset], quote=False)

    end = offset + len(piece.text)
    if not passage or passage[1] <= offset or passage[0] >= end or not piece.text.strip():
        return piece.markup_before + between(offset, end)
    begin, stop = max(passage[0], offset), min(passage[1], end)
    return (
        f"{piece.markup_before}{between(offset, begin)}"
        f'<span class="passage">{between(begin, stop)}</span>{between(stop, end)}'
    )
