"""One measure's figures for the runs on a leaderboard."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from evaluation.measures import Measure
from evaluation.measures.coverage import WHOLE_COVERAGE, coverage_of, headroom_of, is_coverage
from evaluation.measures.hits import Floats
from evaluation.scoreboard import Scores
from evaluation.statistics.comparison import Comparison, compare_runs
from evaluation.statistics.intervals import bounded_intervals
from evaluation.statistics.samples import sample
from evaluation.viewing import Viewing

TIED, NEEDS_JUDGING = "†", "?"


@dataclass(frozen=True)
class Column:
    """One measure. Every array has a value for each row, NaN where there is none."""

    measure: Measure
    viewing: Viewing
    places: list[int]

    @property
    def scores(self) -> Scores:
        return self.viewing.scores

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
        return not is_coverage(self.measure) and bool((self.ranks > 1).any())

    @cached_property
    def against_best(self) -> dict[int, Comparison]:
        """By row, each other run that has a score, as run A against the best."""
        rows = np.flatnonzero(self.ranks > 0).tolist()
        per_topic = self.scores.per_topic[self.measure]
        if len(rows) < 2 or sample(self.measure, per_topic).shape[1] < 2:
            return {}
        best = min(rows, key=lambda row: self.ranks[row])
        names = {self.places[row]: self.scores.runs[self.places[row]].name for row in rows}
        tops = self.viewing.top_results(self.measure)
        found = compare_runs(self.measure, names, per_topic, tops, baseline=self.places[best])
        return dict(zip((row for row in rows if row != best), found, strict=True))

    @cached_property
    def verdicts(self) -> list[str]:
        """Per row, `Comparison.verdict` against the best; empty where no test was made."""
        tested = self.against_best
        return [tested[row].verdict if row in tested else "" for row in range(len(self.places))]

    @property
    def tied(self) -> list[bool]:
        """The best runs, and those that are not shown to be worse."""
        scored = (self.ranks > 0).tolist()
        return [
            each and verdict != "b_better"
            for each, verdict in zip(scored, self.verdicts, strict=True)
        ]

    @property
    def marks(self) -> list[str]:
        """Per row, TIED, NEEDS_JUDGING or nothing."""
        signs = {"no_difference": TIED, "needs_judging": NEEDS_JUDGING}
        return [
            "" if rank == 1 and verdict == "no_difference" else signs.get(verdict, "")
            for rank, verdict in zip(self.ranks.tolist(), self.verdicts, strict=True)
        ]

    @cached_property
    def judged(self) -> Floats:
        shares = self.scores.summary(coverage_of(self.measure))
        if not (ranked := self.scores.runset.ranked).all():
            shares = np.where(ranked, shares, self.scores.summary(WHOLE_COVERAGE))
        return self._where_scored(shares[self.places])

    @cached_property
    def at_most(self) -> Floats | None:
        """For P@k, the score if every unjudged document were relevant."""
        headroom = headroom_of(self.measure)
        return self.values + self.scores.summary(headroom)[self.places] if headroom else None

    def _where_scored(self, figures: Floats) -> Floats:
        return np.where(np.isnan(self.values), np.nan, figures)


def shared_ranks(measure: Measure, values: Floats) -> Floats:
    """1 for the best; equal scores share the better rank, and NaN has none."""
    keys = (-values if measure.higher_is_better else values).round(10)
    return np.where(np.isnan(keys), np.nan, np.searchsorted(np.sort(keys), keys) + 1)
