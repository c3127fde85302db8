from datetime import timedelta

from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.utils import timezone
from django.utils.module_loading import import_string

from campaigns.jobs.running import draft_job, recover_jobs, start_job
from campaigns.models import BlobPart, Job
from campaigns.topics import import_topics


def topics_job(campaign, content):
    uploads = {"files": [SimpleUploadedFile("topics.tsv", content)]}
    return draft_job(
        campaign=campaign, user=None, title="Import", action=import_topics, uploads=uploads
    )


def interrupted(job, *, seconds_ago, attempts=1):
    heartbeat = timezone.now() - timedelta(seconds=seconds_ago)
    Job.objects.filter(pk=job.pk).update(state="running", attempts=attempts, heartbeat=heartbeat)
    recover_jobs()
    return Job.objects.get(pk=job.pk)


def test_a_job_reports_and_drops_its_uploads(campaign):
    start_job(topics_job(campaign, b"1\triver mouths\n"))
    assert Job.objects.get().report["summary"] == "Added 1 topic."
    assert BlobPart.objects.count() == 0


def test_a_refusal_becomes_the_report(campaign, as_organizer):
    job = start_job(topics_job(campaign, b"1\tcaf\xe9\n"))
    assert (
        "topics.tsv, line 1: The text is not UTF-8."
        in as_organizer.get(job.get_absolute_url()).text
    )


def test_interrupted_work_starts_again(campaign):
    assert interrupted(topics_job(campaign, b"1\triver mouths\n"), seconds_ago=600).state == "done"
    assert campaign.topics.count() == 1


def test_work_that_is_alive_is_left_alone(campaign):
    assert interrupted(topics_job(campaign, b"1\trivers\n"), seconds_ago=1).state == "running"


def test_a_job_waits_even_for_a_crashed_one_before_it(transactional_db, campaign, settings):
    settings.TASKS = {"default": {"BACKEND": "django_tasks_db.DatabaseBackend"}}
    first = interrupted(topics_job(campaign, b"1\trivers\n"), seconds_ago=1)
    Job.objects.update(heartbeat=timezone.now() - timedelta(hours=1))
    start_job(topics_job(campaign, b"2\tlakes\n"))
    call_command("db_worker", batch=True, startup_delay=False, reload=False, verbosity=0)
    assert not campaign.topics.exists()
    interrupted(first, seconds_ago=600)
    call_command("db_worker", batch=True, startup_delay=False, reload=False, verbosity=0)
    assert list(campaign.topics.order_by("pk").values_list("key", flat=True)) == ["1", "2"]


def test_with_no_worker_a_crashed_job_holds_up_no_other(campaign):
    interrupted(topics_job(campaign, b"1\trivers\n"), seconds_ago=1)
    start_job(topics_job(campaign, b"2\tlakes\n"))
    assert campaign.topics.get().key == "2"


def test_work_that_keeps_dying_reports_its_failure(campaign):
    job = interrupted(topics_job(campaign, b"1\trivers\n"), seconds_ago=600, attempts=3)
    assert job.state == "failed"
    assert "interrupted" in job.report["outcomes"][0]["errors"][0]


def test_every_stored_name_of_an_action_leads_to_that_function(settings):
    found = [import_string(path) for path in settings.JOB_ACTIONS.values()]
    paths = [f"{action.__module__}.{action.__qualname__}" for action in found]
    assert paths == list(settings.JOB_ACTIONS.values())
