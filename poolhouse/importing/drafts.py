"""Uploaded files, held by a draft job until they are imported.

The import is a job of its own, so that files which it refuses are still there to be read again.
"""

import uuid
from typing import Any

from campaigns.jobs.running import discard_uploads, uploaded_files
from campaigns.models import Campaign, Job
from campaigns.storage import blobs
from campaigns.storage.blobs import blob_file
from poolhouse.importing.collection import import_collection
from poolhouse.importing.parts import import_part
from poolhouse.importing.wording import for_the_page
from poolhouse_core.formats.files import InputFile
from poolhouse_core.refusal import Refusal
from poolhouse_core.report import Progress, Report


def find_draft(campaign: Campaign, number: int) -> Job | None:
    """`arguments["what"]` is its kind."""
    return campaign.jobs.filter(pk=number, state=Job.State.DRAFT, arguments__has_key="what").first()


def held_files(draft: Job) -> list[InputFile]:
    return [blob_file(name, uuid.UUID(key)) for role, name, key in draft.uploads if role == "files"]


def latest_attempt(draft: Job) -> Job | None:
    return draft.campaign.jobs.filter(
        arguments__draft=draft.pk, arguments__what=draft.arguments["what"]
    ).first()


def change_kind(draft: Job, what: str) -> None:
    """Keeps its files for another kind of import. Only runs have a table of teams."""
    teams = [upload for upload in draft.uploads if upload[0] == "teams"]
    files = [upload for upload in draft.uploads if upload not in teams]
    Job.objects.filter(pk=draft.pk).update(arguments={"what": what}, uploads=files)
    blobs.discard([uuid.UUID(key) for _, _, key in teams])


def discard_draft(draft: Job) -> None:
    discard_uploads(draft)
    Job.objects.filter(pk=draft.pk).delete()


def import_draft(
    *, campaign: Campaign, draft: int, what: str, progress: Progress, **settings: Any
) -> Report:
    held = find_draft(campaign, draft)
    if not held or not held.uploads:
        raise Refusal("These files were imported or discarded already. Upload them again.")
    progress("Fetching the files")
    with uploaded_files(held) as files:
        settings |= {"campaign": campaign, "progress": progress, **files}
        try:
            if what == "collection":
                report = import_collection(**settings)
            else:
                report = import_part(what=what, **settings)
        except Refusal as refusal:
            raise Refusal(*map(for_the_page, refusal.lines)) from refusal
    # Read again with other settings, the runs that went in would be added twice.
    some_runs_stored = what == "runs" and not all(each.errors for each in report.outcomes)
    if some_runs_stored or not report.refused:
        discard_draft(held)
    report.notes = [*map(for_the_page, report.notes)]
    for outcome in report.outcomes:
        outcome.notes = [*map(for_the_page, outcome.notes)]
        outcome.errors = [*map(for_the_page, outcome.errors)]
    return report
