"""Ranked runs from a corpus: BM25, and automatic indexing by tf-idf."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

from poolhouse_core.ranking import rank
from pooling.retrieval.corpus import Corpus, Postings
from pooling.retrieval.settings import BM25, TERM_KINDS, TfIdf

Scores = NDArray[np.float64]
RUN = pl.Schema({"topic": pl.String, "document": pl.String, "score": pl.Float64})
_BATCH_ROWS = 500_000


def retrieve(
    corpus: Corpus, queries: Mapping[str, str], score: Callable[[list[str]], Scores], depth: int
) -> pl.DataFrame:
    """For each query, the best `depth` documents with a score above zero, in ranked order."""
    cut = [RUN.to_frame()]
    topics: list[str] = []
    rows: list[NDArray[np.intp]] = []
    values: list[Scores] = []
    pending = 0
    all_terms = corpus.analyzer.terms_of_each(list(queries.values()))
    for number, (topic, terms) in enumerate(zip(queries, all_terms, strict=True), 1):
        scores = score(terms)
        topics.append(topic)
        rows.append(_top_candidates(scores, depth))
        values.append(scores[rows[-1]])
        pending += len(rows[-1])
        if pending > _BATCH_ROWS or number == len(queries):
            topic_of_row = np.repeat(np.arange(len(topics)), [len(found) for found in rows])
            frame = pl.DataFrame(
                {
                    "topic": pl.Series(topics).gather(topic_of_row),
                    "document": corpus.ids.gather(np.concatenate(rows)),
                    "score": np.concatenate(values),
                }
            )
            cut.append(rank(frame).filter(pl.col("position") <= depth).drop("position"))
            topics, rows, values, pending = [], [], [], 0
    return pl.concat(cut)


def _top_candidates(scores: Scores, depth: int) -> NDArray[np.intp]:
    """Every document tied at the cut is among them, for `rank` to choose from."""
    rows = np.flatnonzero(scores > 0)
    if len(rows) <= depth:
        return rows
    found = scores[rows]
    return np.compress(found >= np.partition(found, -depth)[-depth], rows)


def term_frequency(count: ArrayLike, length: ArrayLike, scheme: str) -> Scores:
    """`length` is the document's count of words left after the stop list."""
    if scheme == "log":
        return np.asarray(1 + np.log10(count))
    return np.asarray(np.divide(count, length if scheme == "relative" else 1))


def inverse_document_frequency(documents: int, df: ArrayLike) -> Scores:
    return np.asarray(np.log10(np.divide(documents, df)))


def tfidf_run(corpus: Corpus, queries: Mapping[str, str], settings: TfIdf) -> pl.DataFrame:
    """Only terms that weigh more than the threshold are indexed.

    For the cosine, a query term's weight is its count times its idf.
    """
    corpus.check_analyzer(settings.analyzer)
    kinds = []
    squares = np.zeros(len(corpus))
    for kind in settings.terms.split("+"):
        postings = corpus.words if kind == "words" else corpus.phrases
        idf, weights = _weigh(corpus, postings, settings.tf)
        weights[weights <= settings.threshold] = 0
        keys = corpus.word_keys if kind == "words" else corpus.phrase_keys
        kinds.append((postings, keys, idf, weights))
        if settings.scoring == "cosine":
            squares += np.bincount(postings.counts.indices, weights**2, len(corpus))
    norms = np.sqrt(squares)

    def score(terms: list[str]) -> Scores:
        scores, query_squares = np.zeros(len(corpus)), 0.0
        for postings, keys, idf, weights in kinds:
            for column, repeats in postings.columns(keys(terms)):
                wanted = repeats * idf[column] if settings.scoring == "cosine" else repeats
                span = postings.span(column)
                np.add.at(scores, postings.counts.indices[span], wanted * weights[span])
                query_squares += wanted**2
        if settings.scoring == "cosine":
            np.divide(scores, norms * np.sqrt(query_squares), out=scores, where=scores > 0)
        return scores

    return retrieve(corpus, queries, score, settings.depth)


def tfidf_sweep(
    corpus: Corpus,
    queries: Mapping[str, str],
    settings: TfIdf,
    thresholds: Iterable[float] | None = None,
    terms: Iterable[str] = TERM_KINDS,
) -> Iterator[tuple[TfIdf, pl.DataFrame]]:
    """A run for each kind of term (specificity) at each threshold (exhaustivity)."""
    thresholds = sweep_thresholds(corpus, settings) if thresholds is None else list(thresholds)
    for kind in terms:
        for threshold in thresholds:
            varied = replace(settings, terms=kind, threshold=threshold)
            yield varied, tfidf_run(corpus, queries, varied)


# The shares of the index that a sweep leaves out, unless it is given thresholds.
SWEEP_SHARES = (0.2, 0.4, 0.6, 0.8, 0.9)


def sweep_thresholds(corpus: Corpus, settings: TfIdf) -> list[float]:
    """Weights differ a thousandfold between schemes and collections, so these follow the data."""
    _, weights = _weigh(corpus, corpus.words, settings.tf)
    cuts = np.quantile(weights if len(weights) else [0.0], SWEEP_SHARES)
    return sorted({0.0, *(float(f"{cut:.2g}") for cut in cuts)})


def _weigh(corpus: Corpus, postings: Postings, scheme: str) -> tuple[Scores, Scores]:
    """The idf of each term, and the weight of each posting."""
    if not corpus.is_whole:
        raise ValueError("tf-idf needs a corpus with all its terms.")
    counts = postings.counts
    df = np.diff(counts.indptr)
    idf = inverse_document_frequency(len(corpus), df)
    weights = term_frequency(counts.data, corpus.lengths[counts.indices], scheme)
    weights *= np.repeat(idf, df)
    return idf, weights


def bm25_run(corpus: Corpus, queries: Mapping[str, str], settings: BM25) -> pl.DataFrame:
    """BM25 (Robertson and others, 1994), with Lucene's idf, which is never negative."""
    corpus.check_analyzer(settings.analyzer)
    postings, k1, b = corpus.words, settings.k1, settings.b
    length_norm = k1 * (1 - b + b * corpus.lengths / (corpus.lengths.mean() or 1))

    def score(terms: list[str]) -> Scores:
        scores = np.zeros(len(corpus))
        for column, repeats in postings.columns(corpus.word_keys(terms)):
            span = postings.span(column)
            rows, tf = postings.counts.indices[span].astype(np.intp), postings.counts.data[span]
            idf = math.log(1 + (len(corpus) - len(rows) + 0.5) / (len(rows) + 0.5))
            np.add.at(scores, rows, repeats * idf * (k1 + 1) * tf / (tf + length_norm[rows]))
        return scores

    return retrieve(corpus, queries, score, settings.depth)
