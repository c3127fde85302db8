"""A sparse selection of documents from many rankings, and arithmetic within each ranking."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.integer[Any]]
Floats = NDArray[np.float64]
Values = NDArray[Any]


@dataclass(eq=False)
class Hits:
    """Documents sorted by ranking, then rank. `value` is a grade or a gain."""

    ranking: Integers
    rank: Integers
    value: Values
    ranking_count: int
    _tops: dict[int, "Hits"] = field(default_factory=dict, repr=False)

    def where(self, keep: NDArray[np.bool_]) -> "Hits":
        if keep.all():
            return self
        rows = np.flatnonzero(keep)
        return Hits(self.ranking[rows], self.rank[rows], self.value[rows], self.ranking_count)

    def top(self, cutoff: int | None) -> "Hits":
        if cutoff is None:
            return self
        if cutoff not in self._tops:
            kept = self.where(self.rank <= cutoff)
            if kept is self:
                return self
            self._tops[cutoff] = kept
        return self._tops[cutoff]

    @cached_property
    def bounds(self) -> Integers:
        """Ranking i holds the documents from bounds[i] up to bounds[i + 1]."""
        starts = np.searchsorted(
            self.ranking, np.arange(self.ranking_count, dtype=self.ranking.dtype)
        )
        return np.append(starts, len(self.ranking))

    @cached_property
    def count(self) -> Integers:
        """Per ranking, how many documents it has here."""
        return self.bounds[1:] - self.bounds[:-1]

    @cached_property
    def place(self) -> Integers:
        """Per document, 1 for the first of its ranking here, 2 for the second, and so on."""
        return np.arange(1, len(self.rank) + 1) - self.spread(self.bounds[:-1])

    def spread(self, per_ranking: Values) -> Values:
        """Per document, the value of its ranking."""
        return np.repeat(per_ranking, self.count)

    def total(self, values: Values) -> Floats:
        """Per ranking, the sum of its values, added from the top down as trec_eval does."""
        sums = np.bincount(self.ranking, values, minlength=self.ranking_count)
        return sums.astype(np.float64, copy=False)

    def running(self, combine: np.ufunc, values: Values) -> Floats:
        """Per document, its value combined with all above it.

        The stride doubles each pass. Unlike one cumulative sum over everything, this keeps one
        ranking's rounding error out of the next.
        """
        result = values.astype(np.float64)
        stride = 1
        while len(rows := np.flatnonzero(self.place > stride)):
            result[rows] = combine(result[rows - stride], result[rows])
            stride *= 2
        return result


def ratio(numerator: Values | float, denominator: Values) -> Floats:
    """0 where the denominator is 0."""
    result: Floats = np.divide(
        numerator, denominator, out=np.zeros(denominator.shape), where=denominator != 0
    )
    return result
