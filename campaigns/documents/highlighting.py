"""Marking a topic's words, an assessor's own terms and the best passage in a document."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from html import escape
from typing import NamedTuple

from django.utils.safestring import SafeString, mark_safe

from campaigns.documents.pieces import Piece
from campaigns.language.analyzer import Analyzer, Span, locate, located_terms, words_of_each

Word = tuple[Span, str | None]
MAX_GAP = 4
FREQUENT_TERMS = 10
# How much of a very long sentence counts as the passage, either side of its cluster.
PASSAGE_MARGIN = 300
_SENTENCE_END = re.compile(r"[.!?…؟।][\"'”’)\]]*\s+|[。！？]\s*|\n\s*\n")


class SignificantWord(NamedTuple):
    number: int
    sentence: int
    span: Span


def frequent_terms(words: Sequence[Word]) -> set[str]:
    """Luhn's own significant words: the text's most frequent terms, except stop words."""
    counts = Counter(term for _, term in words if term)
    return {term for term, count in counts.most_common(FREQUENT_TERMS) if count > 1}


def best_passage(text: str, words: Sequence[Word], significant: Collection[str]) -> Span | None:
    """The best sentence by Luhn's method, the earliest on a tie. `words` has every word, in order.

    A sentence scores as its best cluster of significant words, with at most four other words
    between neighbours: their count squared, over the cluster's length in words. H. P. Luhn, "The
    Automatic Creation of Literature Abstracts", 1958.
    """
    ends = [0, *(end.end() for end in _SENTENCE_END.finditer(text)), len(text)]
    best = max(_clusters(words, significant, ends), key=_score, default=None)
    if best is None:
        return None
    sentence = best[0].sentence
    return (
        max(ends[sentence - 1], best[0].span[0] - PASSAGE_MARGIN),
        min(ends[sentence], best[-1].span[1] + PASSAGE_MARGIN),
    )


def _score(cluster: Sequence[SignificantWord]) -> float:
    return len(cluster) ** 2 / (cluster[-1].number - cluster[0].number + 1)


def _clusters(
    words: Sequence[Word], significant: Collection[str], ends: Sequence[int]
) -> Iterator[list[SignificantWord]]:
    cluster: list[SignificantWord] = []
    number, previous_start = 0, -1
    for span, term in words:
        # In scripts without spaces, a character and the pair that it begins are one word.
        number += span[0] != previous_start
        previous_start = span[0]
        if term not in significant or (cluster and cluster[-1].number == number):
            continue
        word = SignificantWord(number, bisect_right(ends, span[0]), span)
        if cluster and (
            word.sentence != cluster[-1].sentence or number - cluster[-1].number - 1 > MAX_GAP
        ):
            yield cluster
            cluster = []
        cluster.append(word)
    if cluster:
        yield cluster


# Beyond this many characters a document is shown whole, but no longer marked.
MAX_MARKED_LENGTH = 3_000_000
# Words that topic descriptions use whatever their subject.
QUERY_STOP_WORDS = (
    "describe discuss document find identify information looking mention relevant seeking"
)
# A document's title, fields and body, in that order.
Parts = Sequence[Sequence[Piece]]


@dataclass(frozen=True)
class HighlightTerms:
    analyzer: Analyzer
    of_topic: frozenset[str]
    own: frozenset[str]


class Highlight(NamedTuple):
    start: int
    end: int
    own: bool


class HighlightedText(NamedTuple):
    parts: list[SafeString]
    hits: int
    has_passage: bool


@lru_cache(maxsize=512)
def terms_to_mark(language: str, title: str, description: str, own: str) -> HighlightTerms:
    analyzer = Analyzer(language)

    def terms(text: str) -> frozenset[str]:
        return frozenset(t for _, t in located_terms(text, analyzer, paired_only=True) if t)

    return HighlightTerms(
        analyzer, terms(title) | (terms(description) - terms(QUERY_STOP_WORDS)), terms(own)
    )


def mark(documents: Sequence[tuple[Parts, HighlightTerms]]) -> list[HighlightedText]:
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
    return "".join(texts)[:MAX_MARKED_LENGTH], starts


def _marked(
    parts: Parts, terms: HighlightTerms, text: str, starts: list[int], words: list[Word]
) -> HighlightedText:
    hits = _hits(words, terms)
    body_start = starts[-len(parts[-1])] if parts[-1] else len(text)
    passage = _passage(text, words[bisect_left(words, body_start, key=lambda w: w[0][0]) :], terms)
    offsets = iter(starts)
    marked = [
        mark_safe("".join(_html(piece, next(offsets), hits, passage) for piece in part))
        for part in parts
    ]
    return HighlightedText(marked, len(hits), passage is not None)


def _hits(words: Sequence[Word], terms: HighlightTerms) -> list[Highlight]:
    wanted = terms.of_topic | terms.own
    hits: list[Highlight] = []
    for (start, end), term in words:
        if term in wanted:
            hit = Highlight(start, end, term in terms.own)
            if hits and start <= hits[-1].end:
                last = hits.pop()
                hit = Highlight(last.start, max(end, last.end), last.own or hit.own)
            hits.append(hit)
    return hits


def _passage(text: str, words: Sequence[Word], terms: HighlightTerms) -> Span | None:
    """The best passage for the topic's terms, or else for the document's most frequent ones."""
    about_topic = best_passage(text, words, terms.of_topic | terms.own)
    return about_topic or best_passage(text, words, frequent_terms(words))


def _html(piece: Piece, offset: int, hits: Sequence[Highlight], passage: Span | None) -> str:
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
