from pathlib import Path

import click

from poolhouse.ops.startup import open_campaign
from poolhouse.terminal import run_action
from poolhouse_core.refusal import Refusal


@click.command("report")
@click.argument("name")
@click.argument("run_names", metavar="[RUN]...", nargs=-1)
@click.option("--out", "folder", required=True, metavar="FOLDER", type=click.Path(path_type=Path))
@click.option("--team", metavar="NAME", help="Only this team's runs.")
@click.option("--release", metavar="NAME", help="Score at this release instead of live.")
def command(
    name: str, run_names: tuple[str, ...], folder: Path, team: str | None, release: str | None
) -> None:
    """Write an HTML report for each run, or for the named runs, to send to its team."""
    campaign = open_campaign(name)
    from evaluation.releases.store import find_release
    from evaluation.reports.run import report_measures
    from evaluation.reports.standalone import write_reports
    from evaluation.scores.context import as_organizer, scores_context
    from poolhouse_core.report import some_of
    from pooling.runs.editing import find_run
    from pooling.runs.store import active_runs

    runs = [find_run(campaign, each) for each in dict.fromkeys(run_names)] or active_runs(campaign)
    if withdrawn := [run.name for run in runs if run.withdrawn]:
        raise Refusal(f"A withdrawn run has no scores. Restore or leave out: {some_of(withdrawn)}.")
    if team is not None:
        teams = sorted({run.team.name for run in runs if run.team})
        if team not in teams:
            raise Refusal(f"No run here is {team}'s. The teams are: {some_of(teams) or 'none'}.")
        runs = [run for run in runs if run.team and run.team.name == team]
    at = find_release(campaign, release)
    scoring = scores_context(as_organizer(campaign), at, report_measures(campaign, at))
    run_action(write_reports, scoring=scoring, runs=runs, folder=folder)
