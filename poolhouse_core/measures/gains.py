"""Graded measures read gains rather than relevance: those of a ranking, and the ideal ones."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from poolhouse_core.measures.hits import Floats, Hits, Integers, Values
from poolhouse_core.measures.rankings import Rankings

GainTable = tuple[tuple[int, float], ...]
# 2^1024 overflows; this leaves room to add up a ranking of such gains.
LARGEST_EXPONENT = 960


@dataclass(frozen=True)
class Gains:
    """A grade's gain is the grade itself, unless `table` gives another."""

    table: GainTable = ()
    exponential: bool = False

    def of(self, grades: Integers) -> Values:
        gains: Values = np.maximum(grades, 0)
        for grade, gain in self.table:
            gains = np.where(grades == grade, gain, gains)
        if self.exponential:
            return np.exp2(np.minimum(gains, LARGEST_EXPONENT, dtype=np.float64)) - 1
        return gains

    def found(self, rankings: Rankings) -> Hits:
        """The retrieved documents that gain or lose something."""

        def compute() -> Hits:
            gains = self.of(rankings.grade)
            return Hits(rankings.ranking, rankings.rank, gains, len(rankings)).where(gains != 0)

        return rankings.shared(("found", self), compute)

    def ideal(self, rankings: Rankings) -> "Ideal":
        def compute() -> Hits:
            gains = self.of(rankings.qrels_grade)
            lines = np.flatnonzero(gains > 0)
            topic, gains = rankings.qrels_topic[lines], gains[lines].astype(np.float64)
            order = np.lexsort((-gains, topic))
            topic = topic[order].astype(np.intp)
            rank = np.arange(1, len(topic) + 1) - np.searchsorted(topic, topic)
            return Hits(topic, rank, gains[order], rankings.topic_count)

        return Ideal(rankings.shared_by_qrels(("ideal", self), compute), rankings.topic)


@dataclass(eq=False)
class Ideal:
    """The best ranking of each topic: every document with a positive gain, highest first."""

    by_topic: Hits
    topic: Integers

    @cached_property
    def length(self) -> Integers:
        return self.by_topic.count[self.topic]

    def total(self, values: Values) -> Floats:
        """Per ranking, the sum of `values` over its topic's ideal."""
        return self.by_topic.total(values)[self.topic]

    def total_down_to(self, found: Hits, values: Values) -> Floats:
        """Per found document, the sum of `values` over the ideal down to that document's rank."""
        sums = np.append(0.0, self.by_topic.running(np.add, values))
        depth = np.minimum(found.rank, found.spread(self.length))
        start = found.spread(self.by_topic.bounds[self.topic])
        return sums[np.where(depth > 0, start + depth, 0)]


def discounted(hits: Hits) -> Floats:
    result: Floats = hits.value / np.log2(hits.rank + 1.0)
    return result
