"""Adding runs to a campaign. A file with errors stores nothing; the others go in together."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from campaigns.models import Campaign
from campaigns.storage.database import writing
from poolhouse_core.formats.files import InputFile, find_files
from poolhouse_core.formats.options import DEFAULTS, ReadOptions
from poolhouse_core.formats.teams import TeamRow, is_team_table, read_teams
from poolhouse_core.refusal import Refusal, options_in
from poolhouse_core.report import Outcome, Progress, Report, counted, unwatched
from pooling.models import Pool, Run
from pooling.runs.editing import announce_runs, update_run
from pooling.runs.naming import row_of, stored_team
from pooling.runs.run_import import NO_RULES, RunImport, SubmissionRules

POOL_AGAIN = "Build the pool again to queue the pairs that these runs add."

NO_OPTIONS = "There are no such options here: send lines of topic Q0 document rank score tag."


@dataclass
class RunsReport(Report):
    # Whether a table of web results was stored, which includes its documents.
    has_web_results: bool = False
    # The names that new runs could not have, because stored ones do.
    taken_names: list[str] = field(default_factory=list)


def import_runs(
    *,
    campaign: Campaign,
    files: Iterable[Path | InputFile],
    teams: Iterable[Path | InputFile] = (),
    team: str = "",
    options: ReadOptions = DEFAULTS,
    replace: bool = False,
    details: Mapping[str, Any] | None = None,
    progress: Progress = unwatched,
) -> RunsReport:
    """`teams` are tables of who made each run, as some `files` may be, and `team` made the rest.

    With `replace`, a stored run of the same name is withdrawn and renamed. `details` are further
    fields of the new runs, such as their kind and description.
    """
    team_files = list(find_files(teams))
    run_files: list[InputFile] = []
    given = {Path(file.name).resolve() for file in team_files}
    for file in find_files(files):
        if Path(file.name).resolve() not in given:
            (team_files if is_team_table(file, options) else run_files).append(file)
    plain = ReadOptions(encoding=options.encoding)
    team_rows = [row for file in team_files for row in read_teams(file, plain)]
    if not (run_files or (team_rows and campaign.runs.exists())):
        raise Refusal("There is no run file here. Choose files, or a folder that holds some.")
    run_import = RunImport(campaign, options, replace=replace)
    run_import.read(run_files, progress)
    progress("Storing the runs")
    runs = run_import.store(lambda: run_import.create_runs(team_rows, team, details or {}))
    moved = _set_stored_teams(run_import, team_rows, runs, is_table_alone=not run_files)
    if runs:
        announce_runs(campaign)

    updated = len(run_import.same_names) * replace
    summary = f"Added {counted(len(runs) - updated, 'run')}"
    if updated:
        summary += f" and updated {updated:,}"
    if moved:
        summary += f"; set the team of {counted(moved, 'stored run')}"
    if refused := sum(bool(outcome.errors) for outcome in run_import.outcomes):
        summary += f"; {counted(refused, 'file')} had errors"
    if runs and Pool.objects.filter(campaign=campaign).exists():
        run_import.notes.append(POOL_AGAIN)
    has_web_results = any(parsed.documents for parsed in run_import.parsed_runs)
    taken_names = [] if replace else run_import.same_names
    return RunsReport(
        f"{summary}.", run_import.outcomes, run_import.notes, has_web_results, taken_names
    )


def _set_stored_teams(
    run_import: RunImport, rows: Sequence[TeamRow], new: Sequence[Run], is_table_alone: bool
) -> int:
    """Returns how many runs changed team.

    Teams' files often share names, so a run that did not come again keeps the team that it has,
    unless the table came alone.
    """
    if not rows:
        return 0
    again = {run.pk: row_of(rows, file, {run.name}) for run, file in run_import.copies}
    used = {row_of(rows, parsed.file, parsed.tags) for parsed in run_import.parsed_runs}
    used.update(again.values())
    others = [row for row in rows if row not in used]
    new_keys, moved = {run.pk for run in new}, 0
    with writing(run_import.campaign):
        for run in run_import.campaign.runs.select_related("team").defer("notes"):
            row = again.get(run.pk)
            team = row.team if row else stored_team(others, run.name, run.file_name)
            is_same = run.team and run.team.name.casefold() == team.casefold()
            if not team or is_same or run.pk in new_keys:
                continue
            if run.team and not (row or is_table_alone):
                result = f"stays with {run.team}; to move it to {team}, import the table alone"
            else:
                update_run(run=run, team=team)
                result, moved = f"now belongs to {team}", moved + 1
            run_import.outcomes.append(Outcome(run.name, result))
    return moved


def read_one_run(
    campaign: Campaign, file: InputFile, rules: SubmissionRules = NO_RULES, passages: str = ""
) -> RunImport:
    files = list(find_files([file]))
    if len(files) != 1:
        raise Refusal(f"{file.name} holds {counted(len(files), 'file')}. Send one run at a time.")
    run_import = RunImport(campaign, ReadOptions(passages=passages), rules=rules, skip_copies=False)
    run_import.read(files, unwatched)
    if errors := [error for outcome in run_import.outcomes for error in outcome.errors]:
        raise Refusal(*errors, *[NO_OPTIONS] * any(map(options_in, errors)))
    if len(run_import.parsed_runs) > 1:
        raise Refusal(f"{file.name} holds several runs. Send one at a time.")
    return run_import


def import_one_run(
    *, campaign: Campaign, file: InputFile, team: str = "", passages: str = "", **details: Any
) -> Run:
    run_import = read_one_run(campaign, file, passages=passages)
    (run,) = run_import.store(lambda: run_import.create_runs([], team, details))
    announce_runs(campaign)
    return run
