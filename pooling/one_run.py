"""Taking in exactly one run, for callers that need the run back or a refusal."""

import re
from typing import Any

from campaigns.formats.files import InputFile, find_files
from campaigns.formats.options import DEFAULTS
from campaigns.models import Campaign
from campaigns.refusal import Refusal
from campaigns.report import counted, unwatched
from pooling.announce import announce_runs
from pooling.arrival import NO_RULES, Rules
from pooling.intake import Intake
from pooling.models import Run

NO_OPTIONS = "There are no such options here: send lines of topic Q0 document rank score tag."


def read_one_run(campaign: Campaign, file: InputFile, rules: Rules = NO_RULES) -> Intake:
    files = list(find_files([file]))
    if len(files) != 1:
        raise Refusal(f"{file.name} holds {counted(len(files), 'file')}. Send one run at a time.")
    intake = Intake(campaign, DEFAULTS, rules=rules, skip_copies=False)
    intake.read(files, unwatched)
    if errors := [error for outcome in intake.outcomes for error in outcome.errors]:
        names_an_option = any(re.search(" --[a-z]", error) for error in errors)
        raise Refusal("\n".join(errors + [NO_OPTIONS] * names_an_option))
    if len(intake.arrivals) > 1:
        raise Refusal(f"{file.name} holds several runs. Send one at a time.")
    return intake


def import_one_run(*, campaign: Campaign, file: InputFile, team: str = "", **details: Any) -> Run:
    intake = read_one_run(campaign, file)
    (run,) = intake.store(lambda: intake.create_runs([], team, details))
    announce_runs(campaign)
    return run
