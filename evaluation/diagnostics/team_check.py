"""Is the collection fair to a system that did not help to build it?"""

from dataclasses import dataclass

from evaluation.diagnostics.rescoring import LeftOutRun, leave_one_team_out
from evaluation.diagnostics.soundness import TOO_EARLY, Answer, CheckInput, needs_judging
from poolhouse_core.tables import Table
from pooling.models import Run

# Rules of thumb, on the share of a score that moves.
SLIGHT, SERIOUS = 0.02, 0.05


@dataclass(frozen=True)
class TeamRun:
    team: str
    unique_relevant: int
    run: Run
    result: LeftOutRun
    pooled: bool

    @property
    def relative_change(self) -> float | None:
        return self.result.change / abs(self.result.score) if self.result.score else None


class TeamCheck:
    """A run without a team is a team of its own."""

    def __init__(self, check_input: CheckInput) -> None:
        self.check_input = check_input
        runs, depths = check_input.scoring.scores.runs, check_input.depths
        teams = [run.team or run for run in runs]
        left_out = leave_one_team_out(check_input.rescorer, check_input.measure, teams, depths)
        left_out.sort(key=lambda team: -team.unique_relevant)
        by_team = [
            [
                TeamRun(str(t.team), t.unique_relevant, runs[each.run], each, depths[each.run] > 0)
                for each in t.runs
            ]
            for t in left_out
        ]
        self.runs = [run for team in by_team for run in team]
        self.best_runs = [team[0] for team in by_team if team]
        self.pooled_teams = len({team for team, depth in zip(teams, depths, strict=True) if depth})
        self.without_team = sum(run.team is None for run in runs)
        self.relevant = int(check_input.rescorer.relevant.sum())
        self.unique_relevant = sum(team.unique_relevant for team in left_out)
        pooled = [run for run in self.runs if run.pooled]
        total = sum(abs(run.result.score) for run in pooled)
        self.mean_move = sum(abs(run.result.change) for run in pooled) / total if total else 0.0
        self.most_moved = max(pooled, key=lambda run: abs(run.result.change), default=None)
        self.most_places = max((run.result.places_lost for run in pooled), default=0)

    @property
    def answer(self) -> Answer:
        if self.check_input.deepest_pooled and not self.check_input.deepest:
            return needs_judging("most of the runs' first results are not judged yet.")
        if self.pooled_teams < 2 or not self.relevant:
            return TOO_EARLY
        if self.mean_move < SLIGHT:
            return self.check_input.if_supported(Answer("yes", "Yes, on the whole."))
        if self.mean_move < SERIOUS:
            mostly = Answer("mostly", "Mostly, but a new system may score a little too low.")
            return self.check_input.if_supported(mostly)
        return Answer("no", "Not yet: a new system is likely to score too low.")

    def table(self) -> Table:
        columns = "team unique_relevant run pooled score score_without change rank rank_without"
        return Table(
            columns.split(),
            (
                (row.team, row.unique_relevant, row.run.name, row.pooled, *figures)
                for row in self.runs
                for r in [row.result]
                for figures in [(r.score, r.score_without, r.change, r.rank, r.rank_without)]
            ),
        )
