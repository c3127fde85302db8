"""What a team does with its own runs, under the campaign's rules."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.utils import timezone

from campaigns.models import Campaign, Phase, Team
from campaigns.rules import valid_ids
from campaigns.storage.database import writing
from poolhouse_core.formats.files import InputFile
from poolhouse_core.refusal import Refusal
from poolhouse_core.report import counted, some_of
from pooling.models import Run
from pooling.runs.editing import announce_runs, update_run
from pooling.runs.importing import read_one_run
from pooling.runs.run_import import SubmissionRules, details_of, retire_run


def submit_run(
    *,
    team: Team,
    file: InputFile,
    replacing: Run | None = None,
    **details: Any,
) -> Run:
    """A replaced run is kept, withdrawn.

    `details` are the run's description, kind and priority. Those left out are the replaced run's.
    """
    campaign = team.campaign
    _check_open(campaign)
    _check_room(team, replacing)
    run_import = read_one_run(
        campaign, file, SubmissionRules(campaign.depth_limit, valid_ids(campaign))
    )
    (parsed,) = run_import.parsed_runs
    asked = set(campaign.topics.values_list("key", flat=True))
    if asked and asked.isdisjoint(parsed.draft):
        raise Refusal(f"{file.name} answers none of the topics. Use the ids in the topic file.")
    # Only organizers add topics and documents.
    parsed.topics, parsed.documents = [], []

    def commit() -> list[Run]:
        _check_room(team, replacing)
        if replacing:
            update_run(run=replacing, withdrawn=True)
        for earlier in team.runs.filter(withdrawn=True, name__in=[*parsed.tags, file.stem]):
            retire_run(earlier)
        return run_import.create_runs([], team.name, details_of(replacing) | details)

    (run,) = run_import.store(commit)
    announce_runs(campaign)
    return run


def withdraw_own_run(*, run: Run) -> None:
    with writing(run.campaign):
        _check_open(run.campaign)
        update_run(run=run, withdrawn=True)


def describe_own_run(*, run: Run, **details: Any) -> None:
    with writing(run.campaign):
        _check_open(run.campaign)
        _check_current(run)
        update_run(run=run, **details)


def why_closed(campaign: Campaign) -> str:
    if campaign.takes_runs:
        return ""
    if campaign.phase == Phase.SET_UP:
        return "Submissions have not opened yet."
    if campaign.past_deadline:
        return f"Submissions closed on {campaign.deadline_text}."
    return "Submissions have closed."


def why_full(team: Team, replacing: Run | None = None) -> str:
    kept = team.runs.filter(withdrawn=False).exclude(pk=replacing.pk if replacing else 0)
    if (most := team.campaign.runs_per_team) and kept.count() >= most:
        return f"A team may have {counted(most, 'run')}. Replace or withdraw one."
    return ""


def _check_open(campaign: Campaign) -> None:
    if cause := why_closed(campaign):
        raise Refusal(f"{cause} Nothing was changed.")


def _check_current(run: Run) -> None:
    run.refresh_from_db()
    if run.withdrawn:
        current = run.campaign.runs.filter(team=run.team, withdrawn=False)
        listed = some_of([f"{each.name} (id {each.pk})" for each in current]) or "none"
        raise Refusal(
            f"{run.name} has been replaced or withdrawn, perhaps by a teammate, so nothing was "
            f"changed. Replace another run, or submit a new one. Your team's runs are: {listed}."
        )


def _check_room(team: Team, replacing: Run | None) -> None:
    if replacing:
        _check_current(replacing)
    if cause := why_full(team, replacing):
        raise Refusal(cause)
    today = team.runs.filter(created__gt=timezone.now() - timedelta(days=1))
    if today.count() >= settings.SUBMISSIONS_A_DAY:
        raise Refusal(f"A team may submit {settings.SUBMISSIONS_A_DAY:,} runs a day. Try tomorrow.")
