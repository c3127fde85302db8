"""Showing teams anonymously."""

from collections.abc import Sequence
from copy import copy

from campaigns.access import Access, May
from campaigns.models import Team
from pooling.models import Run

# Above any real id, and still exact as a number in JSON.
FIRST_STAND_IN = 2**48


def shown_runs(access: Access, runs: Sequence[Run]) -> list[Run]:
    """The runs as this visitor may see them, in the same order.

    A run's name and description give its team away, and its id the order of upload, so they go
    too. A team sees its own.
    """
    if not access.campaign.teams_anonymous or access.allows(May.ORGANIZE):
        return list(runs)
    # Rows are numbered in upload order, often alphabetical; a blob's key is random.
    shuffled = sorted(access.campaign.runs.values_list("rankings_blob", "pk", "team_id"))
    run_numbers = {pk: number for number, (_, pk, _) in enumerate(shuffled, 1)}
    teams = dict.fromkeys(team for _, _, team in shuffled if team)
    team_numbers = {team: number for number, team in enumerate(teams, 1)}
    shown = []
    for run in runs:
        if run.team_id is None or run.team_id != access.team_id:
            run = copy(run)
            run.name, run.description, run.file_name = f"Run {run_numbers[run.pk]}", "", ""
            run.pk = FIRST_STAND_IN + run.rankings_blob.int % FIRST_STAND_IN
            if run.team_id:
                run.team = Team(pk=run.team_id, name=f"Team {team_numbers[run.team_id]}")
        shown.append(run)
    return shown
