"""One run's scores beside the best, median and worst of all runs."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from django.http import Http404

from campaigns.models import Campaign
from evaluation.leaderboard.measures import leaderboard_measures
from evaluation.models import Release
from evaluation.releases.store import collection_size_at
from evaluation.scores.campaign import Scores
from evaluation.scores.context import ScoreContext
from evaluation.scores.headings import figure, heading
from poolhouse_core.measures import Measure, parse_measure, parse_measures
from poolhouse_core.measures.families.interpolated import ELEVEN_LEVELS
from poolhouse_core.measures.hits import Floats
from poolhouse_core.statistics.samples import bounded_intervals
from poolhouse_core.tables import Table
from pooling.models import Run

AP, SET_F = parse_measures(["AP", "SetF"])
RETURNED, RELEVANT, FOUND = parse_measures(["NumRet", "NumRel", "NumRelRet"])
USUAL = parse_measures(
    [
        *("AP", "gm_map", "nDCG@10", "nDCG", "P@10", "Rprec", "RR", "Bpref", "R@100", "R@1000"),
        *("SetF", "SetP", "SetR", "Judged@10", "Judged", "NumRet", "NumRel", "NumRelRet"),
    ]
)
WITH_A_SIZE = parse_measures(["Accuracy", "Fallout"])
CURVE = [parse_measure(f"IPrec@{level}") for level in ELEVEN_LEVELS]
REGIONS = parse_measures(["IPrecLow", "IPrecMid", "IPrecHigh", "IPrecAvg"])
CUTOFFS = (1, 2, 3, 5, 10, 15, 20, 30, 50, 100, 200, 500, 1000)
PRECISIONS = [parse_measure(f"P@{cutoff}") for cutoff in CUTOFFS]
RECALLS = [parse_measure(f"R@{cutoff}") for cutoff in CUTOFFS]
FALSE_ALARM_RATE, FALSE_ALARMS = parse_measures(["FalseAlarmRate", "FalseAlarms"])


# Readers cannot add to them: P@1, P@2 and so on for one topic would spell out its qrels.


def listed_measures(campaign: Campaign, release: Release | None) -> list[Measure]:
    """The campaign's own choice, then the usual ones that it lacks."""
    own = [
        each
        for each in leaderboard_measures(campaign, release)
        if campaign.measures or each.is_estimate
    ]
    meanings = {measure.meaning for measure in own}
    usual = USUAL + WITH_A_SIZE if collection_size_at(campaign, release) else USUAL
    return own + [measure for measure in usual if measure.meaning not in meanings]


def topic_measures(campaign: Campaign, release: Release | None) -> list[Measure]:
    return list(dict.fromkeys([*listed_measures(campaign, release), *USUAL]))


def report_measures(campaign: Campaign, release: Release | None) -> list[Measure]:
    drawn = [*CURVE, *REGIONS, *PRECISIONS, *RECALLS, FALSE_ALARM_RATE, FALSE_ALARMS]
    return list(dict.fromkeys([*topic_measures(campaign, release), *drawn]))


class ScoreAmongRuns(NamedTuple):
    """Four scores, or four arrays with one score per topic."""

    score: Any
    best: Any
    median: Any
    worst: Any

    def formatted(self, measure: Measure) -> list[str]:
        return [figure(measure, value) for value in self]


@dataclass(frozen=True)
class RunReport:
    """Nothing is scored until it is asked for, so a cached chart costs nothing."""

    scoring: ScoreContext
    run_id: int
    # Whether to leave the other runs out of the charts.
    alone: bool = False

    @property
    def scores(self) -> Scores:
        return self.scoring.scores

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
        listed = listed_measures(self.scoring.access.campaign, self.scoring.release)
        return [each for each in listed if not np.isnan(self.scores.summary(each)[self.place])]

    @property
    def topic_measures(self) -> list[Measure]:
        return [measure for measure in self.measures if not measure.family.summary_only]

    def run_count(self, measure: Measure) -> int:
        """How many runs have this score: a set has no score that needs an order."""
        return int(self._has_score(measure).sum())

    def draws_all_runs(self, measure: Measure) -> bool:
        return not self.alone and self.run_count(measure) > 1

    def overall(self, measure: Measure) -> ScoreAmongRuns:
        return ScoreAmongRuns(*map(float, self._among_runs(measure, self.scores.summary(measure))))

    def by_topic(self, measure: Measure) -> ScoreAmongRuns:
        return self._among_runs(measure, self.scores.per_topic[measure])

    def on_topic(self, measure: Measure, number: int) -> ScoreAmongRuns:
        values = self.scores.per_topic[measure][:, number]
        return ScoreAmongRuns(*map(float, self._among_runs(measure, values)))

    def own(self, measure: Measure) -> Floats:
        values: Floats = self.scores.per_topic[measure][self.place]
        return values

    def _has_score(self, measure: Measure) -> Any:
        return self.scores.runset.ranked | measure.is_set_measure

    def _among_runs(self, measure: Measure, values: Floats) -> ScoreAmongRuns:
        ordered = np.sort(values[self._has_score(measure)], axis=0)
        median = (ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2]) / 2
        worst, best = ordered[[0, -1] if measure.higher_is_better else [-1, 0]]
        return ScoreAmongRuns(values[self.place], best, median, worst)


@dataclass(frozen=True)
class MeasureRow:
    measure: Measure
    heading: str
    among_runs: ScoreAmongRuns
    interval: tuple[float, float] = (math.nan, math.nan)

    @property
    def cells(self) -> list[str]:
        return self.among_runs.formatted(self.measure)

    @property
    def formatted_interval(self) -> str:
        ends = [figure(self.measure, end) for end in self.interval]
        return "" if math.isnan(self.interval[0]) else " to ".join(ends)


def overall_rows(report: RunReport) -> list[MeasureRow]:
    rows = []
    for measure in report.measures:
        interval = math.nan, math.nan
        if not measure.is_count:
            every_run = report.scoring.scores.per_topic[measure]
            [low], [high] = bounded_intervals(measure, report.own(measure)[None], every_run)
            interval = float(low), float(high)
        rows.append(MeasureRow(measure, heading(measure), report.overall(measure), interval))
    return rows


def topic_rows(report: RunReport, number: int) -> list[MeasureRow]:
    return [
        MeasureRow(measure, measure.label, report.on_topic(measure, number))
        for measure in report.topic_measures
    ]


def overall_table(report: RunReport) -> Table:
    rows = [[row.measure.name, *row.among_runs, *row.interval] for row in overall_rows(report)]
    return Table(["measure", *ScoreAmongRuns._fields, "interval_low", "interval_high"], rows)


def topic_table(report: RunReport, number: int) -> Table:
    rows = [[row.measure.name, *row.among_runs] for row in topic_rows(report, number)]
    return Table(["measure", *ScoreAmongRuns._fields], rows)
