"""The leaderboard's rows and figures, from which the page and every file are written."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from evaluation.leaderboard.filters import (
    BY_NAME,
    Filters,
    alphabetical,
    team_name,
    team_names,
)
from evaluation.leaderboard.measures import best_first
from evaluation.scores.campaign import Scores
from evaluation.scores.context import ScoreContext
from evaluation.scores.winners import winner_note
from poolhouse_core.measures import Measure
from poolhouse_core.measures.coverage import WHOLE_COVERAGE, coverage_of, headroom_of, is_coverage
from poolhouse_core.measures.hits import Floats
from poolhouse_core.refusal import Refusal
from poolhouse_core.report import some_of
from poolhouse_core.statistics.comparison import Comparison, compare_runs
from poolhouse_core.statistics.samples import bounded_intervals, sample
from pooling.models import Run

TIED, NEEDS_JUDGING = "†", "?"

T = TypeVar("T")


@dataclass(frozen=True)
class MeasureColumn:
    """One measure. Every array has a value for each row, NaN where there is none."""

    measure: Measure
    scoring: ScoreContext
    places: list[int]

    @property
    def scores(self) -> Scores:
        return self.scoring.scores

    @cached_property
    def values(self) -> Floats:
        return self.scores.summary(self.measure)[self.places]

    @cached_property
    def ranks(self) -> Floats:
        return shared_ranks(self.measure, self.values)

    @cached_property
    def interval(self) -> tuple[Floats, Floats]:
        every_run = self.scores.per_topic[self.measure]
        low, high = bounded_intervals(
            self.measure, every_run[self.places], every_run, self.scores.weights
        )
        return self._where_scored(low), self._where_scored(high)

    @property
    def runs_differ(self) -> bool:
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
        tops = self.scoring.top_results(self.measure)
        found = compare_runs(
            self.measure,
            names,
            per_topic,
            tops,
            baseline=self.places[best],
            weights=self.scores.weights,
        )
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


class BadFilter(Refusal):
    def __init__(self, cause: str, rest: Filters) -> None:
        super().__init__(cause)
        # The filters without the part that is wrong.
        self.rest = rest


@dataclass(frozen=True)
class LeaderboardTable:
    scoring: ScoreContext
    filters: Filters
    runs: list[Run]
    columns: list[MeasureColumn]
    # The column that ranks the runs.
    ranking: MeasureColumn
    # The ids of the runs that a file or chart lists; none for all. Unlike a filter, this changes
    # no rank or verdict.
    ticked: Collection[str] = ()

    @property
    def scores(self) -> Scores:
        """Over the chosen topics, with every run."""
        return self.scoring.scores

    @property
    def measures(self) -> list[Measure]:
        return [column.measure for column in self.columns]

    @cached_property
    def winner_note(self) -> list[str]:
        return winner_note(self.scoring, self.ranking.measure, self.ranking.places)

    def with_ticked(self, ids: Collection[str]) -> "LeaderboardTable":
        if not {str(run.pk) for run in self.runs}.issuperset(ids):
            raise Refusal("One of the ticked runs is not on this leaderboard. Tick them again.")
        return replace(self, ticked=set(ids))

    def listed(self, rows: Iterable[T]) -> list[T]:
        """Given one value per run, keeps those of the ticked runs."""
        pairs = zip(self.runs, rows, strict=True)
        return [row for run, row in pairs if not self.ticked or str(run.pk) in self.ticked]


def rank_leniently(scoring: ScoreContext, filters: Filters) -> tuple[LeaderboardTable, list[str]]:
    """Applies the valid filters, and returns an error for each invalid one."""
    errors: list[str] = []
    while True:
        try:
            return rank_runs(scoring, filters), errors
        except BadFilter as error:
            errors.append(str(error))
            filters = error.rest


def rank_runs(scoring: ScoreContext, filters: Filters) -> LeaderboardTable:
    measures, key = scoring.measures, filters.sort.removeprefix("-")
    ranker = _ranking_measure(measures, filters)
    scoring = replace(scoring, measures=_with_coverage_measures(scoring)).over(filters)
    try:
        scores = scoring.scores
    except Refusal as refusal:
        if filters.weighted and not scoring.weights:
            raise BadFilter(str(refusal), replace(filters, weighted=False)) from None
        if not filters.subset:
            raise
        raise BadFilter(str(refusal), replace(filters, topics="", segment="")) from None
    runs = scores.runs
    _require_known(filters, runs)
    order = best_first(ranker, scores.summary(ranker), runs)
    places = [place for place in order if filters.matches(runs[place])]
    if filters.best_per_team:
        first = {runs[place].team_id: place for place in reversed(places)}
        places = [p for p in places if runs[p].team_id is None or first[runs[p].team_id] == p]
    if key in BY_NAME:
        name = team_name if key == "team" else str
        places.sort(key=lambda place: alphabetical(name(runs[place])))
    if filters.sort.startswith("-"):
        places.reverse()
    shown = [MeasureColumn(measure, scoring, places) for measure in measures]
    listed = [runs[place] for place in places]
    return LeaderboardTable(scoring, filters, listed, shown, shown[measures.index(ranker)])


def _ranking_measure(measures: list[Measure], filters: Filters) -> Measure:
    key = filters.sort.removeprefix("-")
    if not key or key in BY_NAME:
        return measures[0]
    for measure in measures:
        if filters.sorts_by(measure):
            return measure
    choices = ", ".join([*BY_NAME, *(measure.name for measure in measures)])
    cause = f"This leaderboard has no column {key}. Sort by one of: {choices}."
    raise BadFilter(cause, replace(filters, sort=""))


def _require_known(filters: Filters, runs: list[Run]) -> None:
    teams = team_names(runs)
    if unknown := [team for team in filters.team if team not in teams]:
        cause = f"No run here is by {some_of(unknown)}. Teams: {some_of(teams) or 'none'}."
        raise BadFilter(cause, replace(filters, team=[t for t in filters.team if t in teams]))
    if not (ids := {str(run.pk) for run in runs}).issuperset(filters.only):
        cause = "One of the chosen runs is not in this campaign, or was withdrawn."
        raise BadFilter(cause, replace(filters, only=[pk for pk in filters.only if pk in ids]))


def _with_coverage_measures(scoring: ScoreContext) -> list[Measure]:
    measures = scoring.measures
    wanted = [*measures, *map(coverage_of, measures), *map(headroom_of, measures)]
    if scoring.access.campaign.runs.filter(withdrawn=False, ranked=False).exists():
        wanted.append(WHOLE_COVERAGE)
    return list(dict.fromkeys(filter(None, wanted)))
