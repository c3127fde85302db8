"""Long work in the background.

An action is a function `action(*, campaign, progress, ...) -> Report`, named in `JOB_ACTIONS`. The
command line calls it directly. It must be safe to repeat, because work that a crash interrupts is
started again.
"""

import logging
import tempfile
import threading
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.db import DatabaseError, connection, transaction
from django.db.models import F, Q
from django.utils import timezone
from django.utils.module_loading import import_string
from django_tasks import task
from django_tasks.backends.immediate import ImmediateBackend

from campaigns.jobs.pausing import pause_if_busy
from campaigns.models import Campaign, Job, User
from campaigns.storage import blobs
from campaigns.storage.database import writing
from campaigns.storage.errors import FULL_DISK, is_full_disk
from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.options import ReadOptions
from poolhouse_core.refusal import Refusal
from poolhouse_core.report import Outcome, Progress, Report

logger = logging.getLogger(__name__)

BEAT_SECONDS = 0.5
SILENCE = timedelta(seconds=30)
MAX_ATTEMPTS = 3


def draft_job(
    *,
    campaign: Campaign,
    user: User | None,
    title: str,
    action: Callable[..., Report],
    arguments: Mapping[str, Any] | None = None,
    uploads: Mapping[str, Sequence[UploadedFile]] | None = None,
    next_url: str = "",
) -> Job:
    """Each upload reaches the action as a list of InputFile; `options` as ReadOptions."""
    names = {path: name for name, path in settings.JOB_ACTIONS.items()}
    stored = [
        [argument, file.name, str(key)]
        for argument, files in (uploads or {}).items()
        for file, key in zip(files, blobs.put_streams(campaign, files), strict=True)
    ]
    return Job.objects.create(
        campaign=campaign,
        user=user,
        title=title,
        action=names[f"{action.__module__}.{action.__qualname__}"],
        arguments=dict(arguments or {}),
        uploads=stored,
        next_url=next_url,
        state=Job.State.DRAFT,
    )


def start_job(job: Job) -> Job:
    drafted = Job.objects.filter(pk=job.pk, state=Job.State.DRAFT)
    if drafted.update(state=Job.State.WAITING, heartbeat=timezone.now()):
        run_job.enqueue(job.pk)
    return job


class Cancelled(Exception):
    pass


def cancel_job(job: Job) -> None:
    jobs = Job.objects.filter(pk=job.pk)
    jobs.filter(state__in=[Job.State.WAITING, Job.State.RUNNING]).update(cancelling=True)
    if jobs.filter(state=Job.State.WAITING).update(state=Job.State.CANCELLED):
        _finish(job, Job.State.CANCELLED, Report("Cancelled before it started."))
        _enqueue_waiting(job.campaign)


@task()
def run_job(job_id: int) -> None:
    """A campaign's jobs run one at a time and in order, however many workers there are.

    A long job holds up only others of its kind. With no worker, nothing would recover a crashed
    job, so none waits for another.
    """
    has_worker = not isinstance(run_job.get_backend(), ImmediateBackend)
    job = Job.objects.select_related("campaign").filter(pk=job_id).first()
    if not (job and _claim(job, in_order=has_worker)):
        return
    if has_worker and job.action in settings.LONG_JOBS:
        threading.Thread(target=_run_in_thread, args=[job], daemon=True).start()
        return
    _run(job)
    _enqueue_waiting(job.campaign)


def _run_in_thread(job: Job) -> None:
    try:
        _run(job)
        _enqueue_waiting(job.campaign)
    finally:
        connection.close()


def _enqueue_waiting(campaign: Campaign) -> None:
    """The first of each kind. One that must go on waiting finds that out, and ends."""
    if not isinstance(run_job.get_backend(), ImmediateBackend):
        waiting = campaign.jobs.filter(state=Job.State.WAITING).order_by("-pk")
        for pk in sorted(dict(waiting.values_list("action", "pk")).values()):
            run_job.enqueue(pk)


def _claim(job: Job, in_order: bool) -> bool:
    jobs = job.campaign.jobs
    ahead = Q(state=Job.State.RUNNING) | Q(state=Job.State.WAITING, pk__lt=job.pk)
    holds_up = Q(action=job.action) | ~Q(action__in=settings.LONG_JOBS)
    with writing(job.campaign):
        if in_order and jobs.filter(ahead, holds_up).exists():
            return False
        claimed = jobs.filter(pk=job.pk, state=Job.State.WAITING).update(
            state=Job.State.RUNNING, attempts=F("attempts") + 1, heartbeat=timezone.now()
        )
        return bool(claimed)


def _run(job: Job) -> None:
    try:
        with _heartbeat(job) as progress, uploaded_files(job) as files:
            arguments = job.arguments | files
            if "options" in arguments:
                arguments["options"] = ReadOptions(**arguments["options"])
            action = import_string(settings.JOB_ACTIONS[job.action])
            report = action(campaign=job.campaign, progress=progress, **arguments)
    except Cancelled:
        _finish(job, Job.State.CANCELLED, Report("Cancelled. Whatever it had finished is kept."))
    except Campaign.DoesNotExist:
        pass  # It was deleted meanwhile, with this job.
    except Refusal as refusal:
        _fail(job, str(refusal))
    except Exception as error:
        logger.exception("Job %s failed", job.pk)
        unexpected = f"The work stopped unexpectedly: {error}. The server's log has the details."
        _fail(job, FULL_DISK if is_full_disk(error) else unexpected)
    else:
        _finish(job, Job.State.DONE, report)


def recover_jobs() -> None:
    """Start again, or give up on, work whose process has died."""
    now = timezone.now()
    silent = Job.objects.filter(
        state__in=[Job.State.RUNNING, Job.State.WAITING], heartbeat__lt=now - SILENCE
    )
    for job in list(silent.order_by("pk")):
        if job.attempts >= MAX_ATTEMPTS:
            _fail(job, "The work was interrupted three times. Check the server's memory and log.")
            continue
        with transaction.atomic():
            # A second task for a job that is only waiting its turn finds it taken, and ends.
            if silent.filter(pk=job.pk).update(state=Job.State.WAITING, heartbeat=now):
                run_job.enqueue(job.pk)


def discard_uploads(job: Job) -> None:
    Job.objects.filter(pk=job.pk).update(uploads=[])
    blobs.discard([uuid.UUID(key) for _, _, key in job.uploads])


@contextmanager
def uploaded_files(job: Job) -> Iterator[dict[str, list[InputFile]]]:
    files: dict[str, list[InputFile]] = {}
    with tempfile.TemporaryDirectory(prefix="poolhouse-") as folder:
        for argument, name, key in job.uploads:
            path = Path(folder, key)
            with path.open("wb") as copy:
                copy.writelines(blobs.parts(uuid.UUID(key)))
            files.setdefault(argument, []).append(InputFile.at(path, name))
        yield files


def _fail(job: Job, cause: str) -> None:
    outcome = Outcome(job.title, errors=cause.splitlines())
    _finish(job, Job.State.FAILED, Report("This did not go through.", [outcome]))


def _finish(job: Job, state: str, report: Report) -> None:
    Job.objects.filter(pk=job.pk).update(state=state, report=asdict(report))
    discard_uploads(job)


@contextmanager
def _heartbeat(job: Job) -> Iterator[Progress]:
    """Saves progress from a thread, so that one long step does not look like a crash."""
    latest: dict[str, Any] = {}
    finished, cancelled = threading.Event(), threading.Event()
    stored = Job.objects.filter(pk=job.pk)

    def beat() -> None:
        while not finished.wait(BEAT_SECONDS):
            with suppress(DatabaseError):
                stored.update(heartbeat=timezone.now(), **latest)
                # It is gone if its campaign was deleted.
                if not stored.filter(cancelling=False).exists():
                    cancelled.set()
        connection.close()

    def progress(step: str, share_done: float | None = None) -> None:
        if cancelled.is_set() or job.cancelling:
            raise Cancelled
        latest.update(step=step, share_done=share_done)
        pause_if_busy()

    thread = threading.Thread(target=beat, daemon=True)
    thread.start()
    try:
        yield progress
    finally:
        finished.set()
        thread.join()
