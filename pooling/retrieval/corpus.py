"""A collection split into terms once, for any number of runs."""

import html
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import nh3
import numpy as np
import polars as pl
from numpy.typing import NDArray

from campaigns.language.analyzer import Analyzer, split_words
from poolhouse_core.formats.records import TopicRecord
from poolhouse_core.refusal import Refusal

if TYPE_CHECKING:
    from scipy.sparse import csc_array

BATCH_ROWS = 10_000
THREADS = min(pl.thread_pool_size(), 4)

STOPPED, NOT_IN_QUERIES = -1, -2


class NumberedWords(NamedTuple):
    """A batch of texts as word numbers, so that Python handles each distinct word only once."""

    ids: pl.Series
    vocabulary: list[str]
    # Every word of every document, in order, as its place in the vocabulary.
    words: NDArray[np.uint32]
    # Document i has words[bounds[i] : bounds[i + 1]].
    bounds: NDArray[np.int64]


def number_words(frames: Iterable[pl.DataFrame]) -> Iterator[NumberedWords]:
    """The frames are read in the calling thread, so they may come from a database cursor."""
    with ThreadPoolExecutor(THREADS) as threads:
        pending: deque[Future[NumberedWords]] = deque()
        for frame in frames:
            for batch in frame.iter_slices(BATCH_ROWS):
                pending.append(threads.submit(_numbered, batch))
                if len(pending) > THREADS:
                    yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def _numbered(batch: pl.DataFrame) -> NumberedWords:
    lists = split_words(batch["text"])
    vocabulary = pl.Categories.random()
    words = lists.explode(empty_as_null=False).cast(pl.Categorical(vocabulary))
    return NumberedWords(
        batch["id"],
        vocabulary.to_series().to_list(),
        words.to_physical().to_numpy(),
        np.append(0, np.cumsum(lists.list.len().to_numpy(), dtype=np.int64)),
    )


@dataclass(frozen=True)
class Postings:
    """How often each document (a row) has each term (a column)."""

    counts: "csc_array"
    # The terms of the columns, ascending: a word's number, or a phrase's key.
    keys: NDArray[np.int64]

    def columns(self, keys: NDArray[np.int64]) -> Iterable[tuple[int, int]]:
        """Each of these terms that the collection has: its column, and how often it is given."""
        distinct, repeats = np.unique(keys, return_counts=True)
        for key, column, count in zip(
            distinct, np.searchsorted(self.keys, distinct), repeats, strict=True
        ):
            if column < len(self.keys) and self.keys[column] == key:
                yield int(column), int(count)

    def span(self, column: int) -> slice:
        return slice(self.counts.indptr[column], self.counts.indptr[column + 1])


class Corpus:
    """Built from frames of `id` and `text`. It takes about 20 bytes for each word it keeps.

    With `only_for`, it keeps only those queries' terms. That is all that BM25 needs, so a
    collection far larger than memory fits; tf-idf needs the whole.
    """

    def __init__(
        self,
        frames: Iterable[pl.DataFrame],
        analyzer: Analyzer,
        only_for: Iterable[str] | None = None,
    ) -> None:
        self.analyzer = analyzer
        self.is_whole = only_for is None
        query_terms = dict.fromkeys(analyzer.terms("\n".join(only_for or ())))
        self._numbers = {term: number for number, term in enumerate(query_terms)}
        known: dict[str, int] = {}
        ids, terms, lengths, kept_counts = [], [], [], []
        for batch in number_words(frames):
            new = [word for word in batch.vocabulary if word not in known]
            for word, term in zip(new, analyzer.terms_for(new), strict=True):
                known[word] = self._number(term)
            numbers = np.array([known[word] for word in batch.vocabulary], np.int32)[batch.words]
            counted, kept = np.flatnonzero(numbers != STOPPED), np.flatnonzero(numbers >= 0)
            ids.append(batch.ids)
            terms.append(numbers[kept])
            lengths.append(np.diff(np.searchsorted(counted, batch.bounds)))
            kept_counts.append(np.diff(np.searchsorted(kept, batch.bounds)))
        if not ids:
            raise Refusal("There are no documents to index. Import some first.")
        self.ids: pl.Series = pl.concat(ids, rechunk=True)
        self.lengths: NDArray[np.int64] = np.concatenate(lengths)
        self._kept_counts: NDArray[np.int64] = np.concatenate(kept_counts)
        self._terms: NDArray[np.int32] = np.concatenate(terms)

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def words(self) -> Postings:
        return self._postings(self._terms, self._kept_counts, np.arange(len(self._numbers)))

    @cached_property
    def phrases(self) -> Postings:
        """Two terms that are neighbours once the stop words are gone."""
        has_next = np.ones(len(self._terms), bool)
        has_next[np.cumsum(self._kept_counts)[self._kept_counts > 0] - 1] = False
        first = np.flatnonzero(has_next)
        keys = self._terms[first].astype(np.int64) << 32 | self._terms[first + 1]
        keys, columns = np.unique(keys, return_inverse=True)
        return self._postings(columns.astype(np.int32), np.maximum(self._kept_counts - 1, 0), keys)

    def word_keys(self, terms: list[str]) -> NDArray[np.int64]:
        return np.array([self._numbers.get(term, -1) for term in terms], np.int64)

    def phrase_keys(self, terms: list[str]) -> NDArray[np.int64]:
        return np.array([a << 32 | b for a, b in pairwise(self.word_keys(terms))], np.int64)

    def check_analyzer(self, analyzer: Analyzer) -> None:
        if analyzer != self.analyzer:
            raise ValueError(f"The corpus was built with {self.analyzer}, not {analyzer}.")

    def _number(self, term: str | None) -> int:
        if term is None:
            return STOPPED
        if self.is_whole:
            return self._numbers.setdefault(term, len(self._numbers))
        return self._numbers.get(term, NOT_IN_QUERIES)

    def _postings(
        self, columns: NDArray[np.int32], lengths: NDArray[np.int64], keys: NDArray[np.int64]
    ) -> Postings:
        from scipy.sparse import csr_array

        bounds = np.append(0, np.cumsum(lengths))
        if bounds[-1] < 2**31:  # Otherwise scipy widens every index to match.
            bounds = bounds.astype(np.int32)
        ones = np.ones(len(columns), np.int32)
        # Turning rows into columns sorts by counting, and leaves repeats side by side.
        counts = csr_array((ones, columns, bounds), shape=(len(self), len(keys))).tocsc()
        counts.sum_duplicates()
        return Postings(counts, keys)


_BLOCK_TAG = r"(?i)</?(?:p|br|div|li|d[dt]|t[dhr]|h[1-6r]|pre|blockquote|section|article|option)\b"


def texts_of(documents: pl.DataFrame) -> pl.DataFrame:
    """From id, title, text and is_html to id and text: the title and the body, without markup."""
    bodies = documents["text"].clone()
    pages = documents["is_html"].arg_true()
    if len(pages):
        bodies.scatter(pages, _visible_texts(bodies.gather(pages)))
    return documents.select("id", text=pl.col("title") + "\n" + pl.lit(bodies))


def queries_of(topics: Iterable[TopicRecord], fields: Iterable[str]) -> dict[str, str]:
    fields = tuple(fields)
    return {topic.id: "\n".join(getattr(topic, field) for field in fields) for topic in topics}


def visible_text(page: str) -> str:
    return _visible_texts(pl.Series([page]))[0]


def _visible_texts(pages: pl.Series) -> list[str]:
    return [_without_tags(page) for page in pages.str.replace_all(_BLOCK_TAG, " $0")]


def _without_tags(page: str) -> str:
    return html.unescape(
        nh3.clean(page, tags=set(), clean_content_tags={"script", "style", "title"})
    )
