"""How far unjudged documents could move the difference between two runs.

Each run is scored with the unjudged documents near its top counted as not relevant, and again as
fully relevant. Its true score is taken to lie in a part of that range: those documents are
relevant at least as often as its top is known to be, and at most as often as its top could be.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from poolhouse_core.measures import Measure, Rankings, estimated_by
from poolhouse_core.measures.coverage import coverage_depth, is_coverage
from poolhouse_core.measures.hits import Floats, Integers, ratio
from poolhouse_core.statistics.samples import Weights, compared_means

# The top ten always counts. Below a pool's depth both runs lack judgments alike, so a deeper
# step counts only where one run is judged that deep and the other is clearly not.
DEPTHS = (10, 20, 50, 100)
JUDGED_THAT_DEEP, CLEARLY_LESS = 0.9, 0.2
# Qrels that lie this much within one run's top ten were made from it.
MADE_FROM_RUN = 0.9

Flags = NDArray[np.bool_]


class Shifts(NamedTuple):
    """Per pair of runs."""

    # The depth to which both runs need judging.
    depth: Integers
    # The most that the first run's score, less the second's, could fall (negative) and rise.
    down: Floats
    up: Floats
    # The lesser of the two runs' shares of documents with a firm grade, to that depth.
    least_judged: Floats


@dataclass(frozen=True, eq=False)
class TopResults:
    """The grades near the top of some runs, with a ranking for every run and topic."""

    rankings: Rankings
    # Per ranking, the number of its run.
    run: Integers
    # The same without grades that a judgment would replace, such as a model's labels.
    firm: Rankings
    # Whether the qrels may be a complete list of relevant documents, as Cranfield's are.
    may_be_complete: bool = True
    # trec_eval's -J.
    judged_only: bool = False
    # Per run, a hash of its top documents. No judgment can part two runs that have the same.
    hashes: NDArray[np.uint64] | None = None

    @classmethod
    def of_each(cls, runs: Sequence[Rankings], judged_only: bool = False) -> Self:
        """From each run's rankings of the same topics."""
        topics = len(runs[0])
        together = replace(
            runs[0],
            topic=np.concatenate([run.topic for run in runs]),
            retrieved=np.concatenate([run.retrieved for run in runs]),
            ranking=np.concatenate([run.ranking + n * topics for n, run in enumerate(runs)]),
            rank=np.concatenate([run.rank for run in runs]),
            grade=np.concatenate([run.grade for run in runs]),
        )
        return cls(together, np.arange(len(together)) // topics, together, judged_only=judged_only)

    def judged_shares(self, measure: Measure) -> Floats:
        """Per run, `coverage_of` the measure."""
        depth = coverage_depth(measure)
        judged = self.rankings.judged.top(depth).count
        shares = ratio(judged, np.minimum(self.rankings.retrieved, depth))
        return self._by_run(shares) / self.rankings.topic_count

    def taken_as_complete(self, first: Integers, second: Integers) -> Flags:
        """Per pair, whether every unlisted document is taken as judged not relevant."""
        grades = self.rankings.qrels_grade
        if not self.may_be_complete or ((grades >= 0) & (grades < self.rankings.threshold)).any():
            return np.zeros(len(first), bool)
        held = self._by_run(self.rankings.judged.top(DEPTHS[0]).count) / (grades >= 0).sum()
        return np.asarray(np.maximum(held[first], held[second]) < MADE_FROM_RUN)

    def shifts(
        self,
        measure: Measure,
        per_topic: Floats,
        first: Integers,
        second: Integers,
        weights: Weights = None,
    ) -> Shifts:
        """`per_topic` has the scores of every run here."""
        depth = self._depths(measure, first, second)
        down, up, least_judged = np.zeros(len(first)), np.zeros(len(first)), np.ones(len(first))
        in_doubt = ~self.taken_as_complete(first, second) & (not is_coverage(measure))
        if self.hashes is not None:
            in_doubt &= self.hashes[first] != self.hashes[second]
        for each in np.unique(depth[in_doubt]).tolist():
            pairs = in_doubt & (depth == each)
            a, b = first[pairs], second[pairs]
            least, most, judged = self._ranges(measure, per_topic, each, weights)
            down[pairs], up[pairs] = least[a] - most[b], most[a] - least[b]
            least_judged[pairs] = np.minimum(judged[a], judged[b])
        return Shifts(depth, down, up, least_judged)

    def _depths(self, measure: Measure, first: Integers, second: Integers) -> Integers:
        steps = sorted({min(step, coverage_depth(measure)) for step in DEPTHS})
        depths = np.full(len(first), steps[0])
        answered = self._by_run(self.rankings.retrieved > 0)
        for step in steps[1:]:
            # A share of all the ranks, so that a short run does not count as judged deeply.
            deep = ratio(self._covered(self.rankings, measure, step), answered * step)
            share = ratio(self._covered(self.firm, measure, step), self._returned(step))
            for one, other in (first, second), (second, first):
                lags = share[other] <= deep[one] - CLEARLY_LESS
                depths[(deep[one] >= JUDGED_THAT_DEEP) & lags] = step
        return depths

    def _ranges(
        self, measure: Measure, per_topic: Floats, depth: int, weights: Weights
    ) -> tuple[Floats, Floats, Floats]:
        """Per run: the least and the most that its score could change, and its judged share."""
        returned = self._returned(depth)
        unjudged = ratio(returned - self._covered(self.firm, measure, depth), returned)
        if not unjudged.any():
            return unjudged, unjudged, 1 - unjudged
        now, lowest, highest = (
            self._scores(measure, rankings) for rankings in self._extremes(measure, depth)
        )
        known = self._known_relevance(measure, depth) * (1 - unjudged)
        ends = [
            compared_means(
                measure, per_topic - now + lowest + share[:, None] * (highest - lowest), weights
            )
            - compared_means(measure, per_topic, weights)
            for share in (known, known + unjudged)
        ]
        return np.minimum(*ends), np.maximum(*ends), 1 - unjudged

    def _extremes(self, measure: Measure, depth: int) -> tuple[Rankings, Rankings, Rankings]:
        """The rankings unchanged, with only firm grades to this depth, and with the rest relevant.

        The qrels stay as they are: a topic's new relevant documents would scale both runs alike.
        """
        now, firm = self.rankings.listed, self.firm.listed.top(depth)
        least = (
            -1 if measure.reads_every_grade or self.judged_only else min(1, self.rankings.threshold)
        )
        below = now.where((now.rank > depth) & (np.maximum(now.value, -1) >= least))
        lowest = np.full((len(self.rankings), depth), -2, np.int32)
        lowest[firm.ranking, firm.rank - 1] = np.maximum(firm.value, -1)
        returned = np.arange(depth) < self.rankings.retrieved[:, None]
        gaps = returned & (lowest < (-1 if _allows_for_sampling(measure) else 0))
        highest = np.where(gaps, self._top_grade, lowest)

        def with_grades(grades: Integers) -> Rankings:
            cells = np.flatnonzero(grades >= least)
            ranking = np.concatenate([cells // depth, below.ranking])
            order = np.argsort(ranking, kind="stable")
            return replace(
                self.rankings,
                ranking=ranking[order],
                rank=np.concatenate([cells % depth + 1, below.rank])[order],
                grade=np.concatenate([grades.take(cells), below.value])[order],
            )

        return self.rankings, with_grades(lowest), with_grades(highest)

    def _known_relevance(self, measure: Measure, depth: int) -> Floats:
        """Per run, the mean over its firmly graded documents, where the top grade is 1."""
        judged = self.firm.judged.top(depth)
        threshold = dict(measure.arguments).get("rel", self.rankings.threshold)
        binary = measure.family.uses_threshold
        relevance = (
            judged.value >= np.array(threshold) if binary else judged.value / self._top_grade
        )
        return ratio(self._by_run(judged.total(relevance)), self._by_run(judged.count))

    def _scores(self, measure: Measure, rankings: Rankings) -> Floats:
        if size := rankings.collection_size:
            # Cut off here, a ranking misses more, and the collection must have room for that.
            size += int(rankings.count_in_qrels(0).max(initial=0))
            rankings = replace(rankings, collection_size=size)
        scores = np.zeros((self._run_count, rankings.topic_count))
        read = rankings.judged_only if self.judged_only else rankings
        scores[self.run, rankings.topic] = estimated_by(measure).per_topic(read)
        return scores

    def _covered(self, rankings: Rankings, measure: Measure, depth: int) -> Floats:
        hits = rankings.listed if _allows_for_sampling(measure) else rankings.judged
        return self._by_run(hits.top(depth).count)

    def _returned(self, depth: int) -> Floats:
        return self._by_run(np.minimum(self.rankings.retrieved, depth))

    def _by_run(self, values: NDArray[np.generic]) -> Floats:
        return np.bincount(self.run, values.astype(float), self._run_count).astype(float)

    @cached_property
    def _run_count(self) -> int:
        return int(self.run.max(initial=0)) + 1

    @cached_property
    def _top_grade(self) -> int:
        return int(self.rankings.qrels_grade.max(initial=max(self.rankings.threshold, 1)))


def _allows_for_sampling(measure: Measure) -> bool:
    """Such a measure estimates the grades of documents that were pooled and not drawn."""
    return measure.is_estimate or measure.family.names[:1] == ("infAP",)
