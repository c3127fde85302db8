"""One measure's figures for the runs on a leaderboard."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from evaluation.leaderboard import columns
from evaluation.measures import Measure
from evaluation.measures.hits import Floats
from evaluation.scoreboard import Scores
from evaluation.statistics.standing import bounded_intervals, tied_with_best


@dataclass(frozen=True)
class Column:
    """One measure. Every array has a value for each row, NaN where there is none."""

    measure: Measure
    scores: Scores
    places: list[int]

    @cached_property
    def values(self) -> Floats:
        return self.scores.summary(self.measure)[self.places]

    @cached_property
    def ranks(self) -> Floats:
        return shared_ranks(self.measure, self.values)

    @cached_property
    def interval(self) -> tuple[Floats, Floats]:
        every_run = self.scores.per_topic[self.measure]
        low, high = bounded_intervals(self.measure, every_run[self.places], every_run)
        return self._where_scored(low), self._where_scored(high)

    @property
    def is_contest(self) -> bool:
        """Whether any run is better than another."""
        return not columns.is_coverage(self.measure) and bool((self.ranks > 1).any())

    @cached_property
    def tied(self) -> NDArray[np.bool_]:
        """The best runs, and those that these topics cannot tell apart from them."""
        per_topic = self.scores.per_topic[self.measure][self.places]
        return tied_with_best(self.measure, per_topic, self.values)

    @cached_property
    def judged(self) -> Floats:
        shares = self.scores.summary(columns.coverage_of(self.measure))
        if not (ranked := self.scores.runset.ranked).all():
            shares = np.where(ranked, shares, self.scores.summary(columns.WHOLE_COVERAGE))
        return self._where_scored(shares[self.places])

    @cached_property
    def at_most(self) -> Floats | None:
        """For P@k, the score if every unjudged document were relevant."""
        headroom = columns.headroom_of(self.measure)
        return self.values + self.scores.summary(headroom)[self.places] if headroom else None

    def _where_scored(self, figures: Floats) -> Floats:
        return np.where(np.isnan(self.values), np.nan, figures)


def shared_ranks(measure: Measure, values: Floats) -> Floats:
    """1 for the best; equal scores share the better rank, and NaN has none."""
    keys = (-values if measure.higher_is_better else values).round(10)
    return np.where(np.isnan(keys), np.nan, np.searchsorted(np.sort(keys), keys) + 1)
