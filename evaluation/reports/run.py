"""One run's scores beside the best, median and worst of all runs."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from django.http import Http404

from evaluation.headings import figure
from evaluation.measures import Measure
from evaluation.measures.hits import Floats
from evaluation.reports.measures import listed_measures
from evaluation.scoreboard import Scores
from evaluation.viewing import Viewing
from pooling.models import Run


class Standing(NamedTuple):
    """Four scores, or four arrays with a score a topic."""

    score: Any
    best: Any
    median: Any
    worst: Any

    def written(self, measure: Measure) -> list[str]:
        return [figure(measure, value) for value in self]


@dataclass(frozen=True)
class RunReport:
    """Nothing is scored until it is asked for, so a chart that is kept costs nothing."""

    viewing: Viewing
    run_id: int
    # Whether to leave the other runs out of the charts.
    alone: bool = False

    @property
    def scores(self) -> Scores:
        return self.viewing.scores

    @cached_property
    def place(self) -> int:
        for place, run in enumerate(self.scores.runs):
            if run.pk == self.run_id:
                return place
        raise Http404

    @property
    def run(self) -> Run:
        return self.scores.runs[self.place]

    @cached_property
    def measures(self) -> list[Measure]:
        """Those of the report's list that this run has a score for."""
        listed = listed_measures(self.viewing.access.campaign, self.viewing.release)
        return [each for each in listed if not np.isnan(self.scores.summary(each)[self.place])]

    @property
    def topic_measures(self) -> list[Measure]:
        return [measure for measure in self.measures if not measure.family.summary_only]

    def field_size(self, measure: Measure) -> int:
        """How many runs have this score: a set has no score that needs an order."""
        return int(self._field(measure).sum())

    def draws_field(self, measure: Measure) -> bool:
        return not self.alone and self.field_size(measure) > 1

    def overall(self, measure: Measure) -> Standing:
        return Standing(*map(float, self._standing(measure, self.scores.summary(measure))))

    def by_topic(self, measure: Measure) -> Standing:
        return self._standing(measure, self.scores.per_topic[measure])

    def on_topic(self, measure: Measure, number: int) -> Standing:
        values = self.scores.per_topic[measure][:, number]
        return Standing(*map(float, self._standing(measure, values)))

    def own(self, measure: Measure) -> Floats:
        values: Floats = self.scores.per_topic[measure][self.place]
        return values

    def _field(self, measure: Measure) -> Any:
        return self.scores.runset.ranked | measure.is_set_measure

    def _standing(self, measure: Measure, values: Floats) -> Standing:
        field = np.sort(values[self._field(measure)], axis=0)
        median = (field[len(field) // 2] + field[(len(field) - 1) // 2]) / 2
        worst, best = field[[0, -1] if measure.higher_is_better else [-1, 0]]
        return Standing(values[self.place], best, median, worst)
