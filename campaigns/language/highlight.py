"""Finding where each of a text's terms stands in it, for highlighting."""

from itertools import pairwise

from campaigns.language.analyzer import Analyzer
from campaigns.language.words import words_of

Span = tuple[int, int]


def located_terms(
    text: str, analyzer: Analyzer, *, paired_only: bool = False
) -> list[tuple[Span, str | None]]:
    """Each word's place and term, in order; None for a stop word.

    Without spaces, pairs of characters overlap the single ones. `paired_only`, meant for a query,
    leaves out a single one that is part of a pair.
    """
    return locate(text, words_of(text, pairs=False), analyzer, paired_only=paired_only)


def locate(
    text: str, words: list[str], analyzer: Analyzer, *, paired_only: bool = False
) -> list[tuple[Span, str | None]]:
    """The same for a text that is already split, without pairs."""
    spans, end = [], 0
    for word in words:
        start = text.index(word, end)
        spans.append((start, end := start + len(word)))
    # Only characters of a script without spaces touch. One alone would light up half the page.
    touching = [
        (left, right)
        for left, right in pairwise(spans)
        if left[1] == right[0] and not (text[left[0]].isascii() or text[right[0]].isascii())
    ]
    if paired_only:
        paired = {span for pair in touching for span in pair}
        spans = [span for span in spans if span not in paired]
    spans += [(left[0], right[1]) for left, right in touching]
    distinct = list({text[start:end] for start, end in spans})
    terms = dict(zip(distinct, analyzer.terms_for(distinct), strict=True))
    return [((start, end), terms[text[start:end]]) for start, end in sorted(spans)]
