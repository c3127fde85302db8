"""Cancelling, and work that goes on beside a long job. The long one is a fetch that hangs."""

import threading
import time

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from assessments.planning.pool import make_pool
from campaigns.jobs.running import cancel_job, draft_job, start_job
from campaigns.models import BlobPart, Job
from campaigns.topics import import_topics
from pooling.retrieval.fetching import fetch_run
from tests.engines import connect, lucene, titled
from tests.forms import PageForm
from tests.samples import add_run, add_topics

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def may_answer(campaign, stand_in, settings, monkeypatch):
    settings.TASKS = {"default": {"BACKEND": "django_tasks_db.DatabaseBackend"}}
    monkeypatch.setattr("campaigns.jobs.running.BEAT_SECONDS", 0.05)
    event = threading.Event()
    stand_in.answer = lambda asked: event.wait(20) and lucene(titled("a b"))
    connect(stand_in)
    add_topics(campaign, "1")
    yield event
    event.set()
    wait_for_long_jobs()


def wait_for_long_jobs():
    for thread in threading.enumerate():
        if "_run_in_thread" in thread.name:
            thread.join(20)


def start(campaign, action, **given):
    return start_job(draft_job(campaign=campaign, user=None, title="Work", action=action, **given))


def start_fetch(campaign):
    return start(campaign, fetch_run, arguments={"name": "live", "connection": "shop"})


def start_import(campaign):
    uploads = {"files": [SimpleUploadedFile("topics.tsv", b"2\tlakes\n")]}
    return start(campaign, import_topics, uploads=uploads)


def work():
    """Returns the jobs' states once the worker has nothing more to start."""
    call_command("db_worker", batch=True, startup_delay=False, reload=False, verbosity=0)
    return list(Job.objects.order_by("pk").values_list("state", flat=True))


def test_a_waiting_job_is_cancelled_at_once(campaign, as_organizer):
    job = start_import(campaign)
    PageForm(as_organizer, job.get_absolute_url(), "Cancel").send()
    assert "Cancelled before it started" in as_organizer.get(job.get_absolute_url()).text
    assert work() == ["cancelled"]
    assert (campaign.topics.count(), BlobPart.objects.count()) == (1, 0)
    assert "Cancel a job" in as_organizer.get("/c/rivers/settings/log/").text


def test_a_running_job_stops_without_waiting_for_the_engine(campaign):
    first, _ = start_fetch(campaign), start_fetch(campaign)
    assert work() == ["running", "waiting"]
    asked = time.monotonic()
    cancel_job(first)
    wait_for_long_jobs()
    assert time.monotonic() - asked < 10
    assert work() == ["cancelled", "running"]
    assert not campaign.runs.exists()


def test_a_finished_job_stays_finished(campaign):
    job = start_import(campaign)
    work()
    cancel_job(job)
    assert work() == ["done"]


def test_a_long_job_holds_up_neither_an_import_nor_pooling(campaign, may_answer):
    add_run(campaign, "earlier", {"1": "a c"})
    start_fetch(campaign)
    start_fetch(campaign)
    start_import(campaign)
    start(campaign, make_pool, arguments={"depth": 2})
    assert work() == ["running", "waiting", "done", "done"]
    may_answer.set()
    for _ in range(2):
        wait_for_long_jobs()
        work()
    wait_for_long_jobs()
    assert work() == ["done"] * 4
    assert {run.name for run in campaign.runs.all()} == {"earlier", "live", "live-2"}
