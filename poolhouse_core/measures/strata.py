"""Sampled qrels list a whole pool, each line in a stratum, and grade only the lines drawn."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from poolhouse_core.measures.hits import Floats, Hits, Integers, ratio
from poolhouse_core.measures.rankings import Rankings

# As in sample_eval.pl: until a ranking reaches a stratum's first judgment, a third is relevant.
SMOOTHING = 0.00001


@dataclass(frozen=True, eq=False)
class Strata:
    rankings: Rankings

    @classmethod
    def of(cls, rankings: Rankings) -> "Strata":
        return rankings.shared("strata", lambda: cls(rankings))

    @cached_property
    def of_listed(self) -> Integers:
        given = self.rankings.stratum
        return np.zeros(len(self.rankings.rank), np.int8) if given is None else given

    @cached_property
    def relevant_rows(self) -> Integers:
        """Where the relevant documents are among those listed."""
        return np.flatnonzero(self.rankings.grade >= self.rankings.threshold)

    @cached_property
    def relevant_weights(self) -> Floats:
        """Per relevant document retrieved, its sampling weight."""
        topic = self.rankings.topic[self.rankings.relevant.ranking]
        return self._weights[topic, self.of_listed[self.relevant_rows]]

    @cached_property
    def line_weights(self) -> Floats:
        """The same for every line of the qrels."""
        return self._weights[self.rankings.qrels_topic, self._of_lines]

    @cached_property
    def relevant_in_pool(self) -> Floats:
        """Per ranking, the estimated R of its topic."""
        rankings = self.rankings
        sizes, judged = self._sizes
        found = self._tally(rankings.qrels_grade >= rankings.threshold)
        estimates: Floats = ratio(found * sizes, judged).sum(axis=1)
        return estimates[rankings.topic]

    def each(self) -> Iterator[Hits]:
        """A stratum's retrieved documents, whose `rank` is their row among those listed."""
        rankings = self.rankings
        for stratum in range(self._count):
            rows = np.flatnonzero(self.of_listed == stratum)
            yield Hits(rankings.ranking[rows], rows, rankings.grade[rows], len(rankings))

    def relevant_before(self, ranking: Integers, row: Integers) -> Floats:
        """The estimated relevant documents of each ranking above that row of those listed."""
        rankings, total = self.rankings, np.zeros(len(row))
        topic = rankings.topic[ranking]
        for members, by_topic in zip(self.each(), self._smoothing.T, strict=True):
            smoothing = by_topic[topic]
            start, end = members.bounds[ranking], np.searchsorted(members.rank, row)
            judged, relevant = (
                running[end] - running[start]
                for lowest in (0, rankings.threshold)
                for running in [np.append(0, np.cumsum(members.value >= lowest))]
            )
            total += ratio((end - start) * (relevant + smoothing), judged + 3 * smoothing)
        return total

    @cached_property
    def _of_lines(self) -> Integers:
        given = self.rankings.qrels_stratum
        return np.zeros(len(self.rankings.qrels_grade), np.int8) if given is None else given

    @cached_property
    def _count(self) -> int:
        return int(self._of_lines.max(initial=0)) + 1

    @cached_property
    def _sizes(self) -> tuple[Integers, Integers]:
        """Topics by strata: the lines, and those of them that are judged."""
        grade = self.rankings.qrels_grade
        return self.rankings.shared_by_qrels(
            "stratum sizes",
            lambda: (self._tally(np.ones(len(grade), bool)), self._tally(grade >= 0)),
        )

    @cached_property
    def _weights(self) -> Floats:
        return ratio(*self._sizes)

    @cached_property
    def _smoothing(self) -> Floats:
        """0 for a stratum without a judgment, which adds nothing to R either.

        Also 0 for a fully judged topic, so that it gets its exact values.
        """
        is_sampled = (self._weights > 1).any(axis=1, keepdims=True)
        return np.where(is_sampled & (self._weights > 0), SMOOTHING, 0.0)

    def _tally(self, lines: NDArray[np.bool_]) -> Integers:
        shape = self.rankings.topic_count, self._count
        cells = self.rankings.qrels_topic[lines].astype(np.intp) * shape[1] + self._of_lines[lines]
        return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)
