"""From text to index terms, the same way for baselines, search and highlighting."""

from campaigns.language.analyzer import LANGUAGE_LABELS, LANGUAGES, Analyzer
from campaigns.language.highlight import Span, locate, located_terms
from campaigns.language.words import split_words, words_of, words_of_each

__all__ = [
    "LANGUAGES",
    "LANGUAGE_LABELS",
    "Analyzer",
    "Span",
    "locate",
    "located_terms",
    "split_words",
    "words_of",
    "words_of_each",
]
