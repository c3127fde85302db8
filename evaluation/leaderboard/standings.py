"""The leaderboard's rows and figures, from which the page and every file are written."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import TypeVar

from campaigns.refusal import Refusal
from campaigns.report import some_of
from evaluation.leaderboard import columns
from evaluation.leaderboard.figures import Column
from evaluation.leaderboard.filters import (
    BY_NAME,
    Filters,
    alphabetical,
    team_name,
    team_names,
)
from evaluation.measures import Measure
from evaluation.measures.coverage import WHOLE_COVERAGE, coverage_of, headroom_of
from evaluation.scoreboard import Scores
from evaluation.viewing import Viewing
from pooling.models import Run

T = TypeVar("T")


class BadFilter(Refusal):
    def __init__(self, cause: str, rest: Filters) -> None:
        super().__init__(cause)
        # The filters without the part that is wrong.
        self.rest = rest


@dataclass(frozen=True)
class Standings:
    viewing: Viewing
    filters: Filters
    runs: list[Run]
    columns: list[Column]
    # The column that ranks the runs.
    ranking: Column
    # The ids of the runs that a file or chart lists; none for all. Unlike a filter, this changes
    # no rank or verdict.
    ticked: Collection[str] = ()

    @property
    def scores(self) -> Scores:
        """Over the chosen topics, with every run."""
        return self.viewing.scores

    @property
    def measures(self) -> list[Measure]:
        return [column.measure for column in self.columns]

    def with_ticked(self, ids: Collection[str]) -> "Standings":
        if not {str(run.pk) for run in self.runs}.issuperset(ids):
            raise Refusal("One of the ticked runs is not on this leaderboard. Tick them again.")
        return replace(self, ticked=set(ids))

    def listed(self, rows: Iterable[T]) -> list[T]:
        """Of a value for each run, those of the ticked runs."""
        pairs = zip(self.runs, rows, strict=True)
        return [row for run, row in pairs if not self.ticked or str(run.pk) in self.ticked]


def rank_leniently(viewing: Viewing, filters: Filters) -> tuple[Standings, list[str]]:
    """Under the filters that are valid, with what is wrong with each of the others."""
    faults: list[str] = []
    while True:
        try:
            return rank_runs(viewing, filters), faults
        except BadFilter as fault:
            faults.append(str(fault))
            filters = fault.rest


def rank_runs(viewing: Viewing, filters: Filters) -> Standings:
    measures, key = viewing.measures, filters.sort.removeprefix("-")
    ranker = _ranking_measure(measures, filters)
    viewing = replace(viewing, measures=_with_companions(viewing)).over(filters.topics)
    try:
        scores = viewing.scores
    except Refusal as refusal:
        if not filters.topics:
            raise
        raise BadFilter(str(refusal), replace(filters, topics="")) from None
    runs = scores.runs
    _require_known(filters, runs)
    order = columns.best_first(ranker, scores.summary(ranker), runs)
    places = [place for place in order if filters.admit(runs[place])]
    if filters.best_per_team:
        first = {runs[place].team_id: place for place in reversed(places)}
        places = [p for p in places if runs[p].team_id is None or first[runs[p].team_id] == p]
    if key in BY_NAME:
        name = team_name if key == "team" else str
        places.sort(key=lambda place: alphabetical(name(runs[place])))
    if filters.sort.startswith("-"):
        places.reverse()
    shown = [Column(measure, viewing, places) for measure in measures]
    listed = [runs[place] for place in places]
    return Standings(viewing, filters, listed, shown, shown[measures.index(ranker)])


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


def _with_companions(viewing: Viewing) -> list[Measure]:
    measures = viewing.measures
    wanted = [*measures, *map(coverage_of, measures), *map(headroom_of, measures)]
    if viewing.access.campaign.runs.filter(withdrawn=False, ranked=False).exists():
        wanted.append(WHOLE_COVERAGE)
    return list(dict.fromkeys(filter(None, wanted)))
