"""What every measure reads: many rankings, prepared once."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from poolhouse_core.measures.hits import Hits, Integers

T = TypeVar("T")


@dataclass(kw_only=True, eq=False)
class Rankings:
    """One ranking per run and topic, holding only the documents that the qrels list.

    A negative grade means pooled but not judged.
    """

    # Per ranking. A run that skipped a topic retrieved 0.
    topic: Integers
    retrieved: Integers
    # Per retrieved document that the qrels list, sorted by ranking, then by 1-based rank.
    ranking: Integers
    rank: Integers
    grade: Integers
    # Per line of the qrels, in any order.
    qrels_topic: Integers
    qrels_grade: Integers
    # For sampled qrels: the stratum, from 0, of each document and each line. None means just one.
    stratum: Integers | None = None
    qrels_stratum: Integers | None = None

    topic_count: int
    threshold: int = 1
    collection_size: int | None = None
    compat: int = 10
    # Work that depends on the qrels alone. Rankings over the same qrels may be given one dict.
    qrels_cache: dict[Hashable, Any] = field(default_factory=dict, repr=False)
    _cache: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    def __len__(self) -> int:
        return len(self.topic)

    @cached_property
    def listed(self) -> Hits:
        return Hits(self.ranking, self.rank, self.grade, len(self))

    @cached_property
    def judged(self) -> Hits:
        return self.listed.where(self.grade >= 0)

    @cached_property
    def relevant(self) -> Hits:
        return self.listed.where(self.grade >= self.threshold)

    @cached_property
    def relevant_in_qrels(self) -> Integers:
        """Per ranking, the R of its topic."""
        return self.count_in_qrels(self.threshold)

    def count_in_qrels(self, lowest_grade: int) -> Integers:
        """Per ranking, how many documents its topic has at this grade or higher."""

        def count() -> Integers:
            topics = self.qrels_topic[self.qrels_grade >= lowest_grade]
            return np.bincount(topics, minlength=self.topic_count)

        return self.shared_by_qrels(("count", lowest_grade), count)[self.topic]

    def shared(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Work that several measures need is done for the first and kept for the rest."""
        return _cached(self._cache, key, compute)

    def shared_by_qrels(self, key: Hashable, compute: Callable[[], T]) -> T:
        return _cached(self.qrels_cache, key, compute)

    def at_threshold(self, threshold: int) -> "Rankings":
        if threshold == self.threshold:
            return self
        return self.shared(("threshold", threshold), lambda: replace(self, threshold=threshold))

    def top(self, cutoff: int) -> "Rankings":
        """The rankings as if each run had stopped at the cutoff."""
        if cutoff >= self.retrieved.max(initial=0):
            return self
        return self.shared(
            ("top", cutoff),
            lambda: self._with_hits(
                self.listed.top(cutoff),
                np.minimum(self.retrieved, cutoff),
                None if self.stratum is None else self.stratum[self.rank <= cutoff],
            ),
        )

    def listed_down_to(self, rank: int) -> "Rankings":
        """The rankings at their full length, with no grade known below this rank."""
        return self._with_hits(self.listed.top(rank), self.retrieved, None)

    @cached_property
    def judged_only(self) -> "Rankings":
        """The rankings with unjudged documents taken out and the gaps closed."""
        judged = self.judged
        return self._with_hits(
            Hits(judged.ranking, judged.place, judged.value, len(self)),
            judged.count,
            None if self.stratum is None else self.stratum[self.grade >= 0],
        )

    def _with_hits(self, hits: Hits, retrieved: Integers, stratum: Integers | None) -> "Rankings":
        return replace(
            self,
            retrieved=retrieved,
            ranking=hits.ranking,
            rank=hits.rank,
            grade=hits.value,
            stratum=stratum,
        )


def _cached(cache: dict[Hashable, Any], key: Hashable, compute: Callable[[], T]) -> T:
    if key not in cache:
        cache[key] = compute()
    result: T = cache[key]
    return result
