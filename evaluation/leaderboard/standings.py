"""The leaderboard's rows and figures, from which the page and every file are written."""

from dataclasses import dataclass, replace

from campaigns.refusal import Refusal
from campaigns.report import some_of
from evaluation.headings import heading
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


@dataclass(frozen=True)
class Standings:
    viewing: Viewing
    filters: Filters
    runs: list[Run]
    columns: list[Column]
    # The column that ranks the runs.
    ranking: Column

    @property
    def scores(self) -> Scores:
        """Over the chosen topics, with every run."""
        return self.viewing.scores

    @property
    def measures(self) -> list[Measure]:
        return [column.measure for column in self.columns]


def rank_runs(viewing: Viewing, filters: Filters) -> Standings:
    measures, key = viewing.measures, filters.sort.removeprefix("-")
    ranker = _ranking_measure(measures, key)
    viewing = replace(viewing, measures=_with_companions(viewing)).over(filters.topics)
    scores = viewing.scores
    runs = scores.runs
    teams = team_names(runs)
    if strangers := [team for team in filters.team if team not in teams]:
        raise Refusal(f"No run here is by {some_of(strangers)}. Teams: {some_of(teams) or 'none'}.")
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


def _ranking_measure(measures: list[Measure], key: str) -> Measure:
    if not key or key in BY_NAME:
        return measures[0]
    for measure in measures:
        if key in (measure.name, heading(measure)):
            return measure
    choices = ", ".join([*BY_NAME, *(measure.name for measure in measures)])
    raise Refusal(f"This leaderboard has no column {key}. Sort by one of: {choices}.")


def _with_companions(viewing: Viewing) -> list[Measure]:
    measures = viewing.measures
    wanted = [*measures, *map(coverage_of, measures), *map(headroom_of, measures)]
    if viewing.access.campaign.runs.filter(withdrawn=False, ranked=False).exists():
        wanted.append(WHOLE_COVERAGE)
    return list(dict.fromkeys(filter(None, wanted)))
