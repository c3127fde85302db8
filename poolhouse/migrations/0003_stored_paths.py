"""Format 1 stored the dotted paths of jobs' actions, of their task, and of the sessions' backend."""

from typing import Any

from django.conf import settings
from django.core import signing
from django.db import migrations

ACTIONS = {
    "poolhouse.importing.drafts.import_draft": "import",
    "assessments.ids.answer.map_ids": "map-ids",
    "pooling.indexing.baseline.add_baseline": "baseline",
    "assessments.planning.make.make_pool": "pool",
    "assessments.sampling.take.take_sample": "sample",
    "evaluation.top_up.queue_unjudged": "queue-unjudged",
    "assessments.manage_sources.opt_model": "opt-model",
    "assessments.manage_sources.discount_person": "discount",
    "assessments.manage_sources.withdraw_source": "withdraw-source",
    "evaluation.simulate.simulate_campaign": "simulate",
    "evaluation.sweep.run_sweep": "sweep",
}


def name_jobs(apps: Any, schema_editor: Any) -> None:
    jobs = apps.get_model("campaigns", "Job").objects.using(schema_editor.connection.alias)
    for path, name in ACTIONS.items():
        jobs.filter(action=path).update(action=name)
    tasks = apps.get_model("django_tasks_database", "DBTaskResult").objects
    tasks.using(jobs.db).update(task_path="campaigns.jobs.running.run_job")


def keep_people_signed_in(apps: Any, schema_editor: Any) -> None:
    alias = schema_editor.connection.alias
    shared = apps.get_model("poolhouse", "SecretKey").objects.using(alias).first()
    key = shared.key if shared and not settings.SECRET_KEY_IS_GIVEN else settings.SECRET_KEY
    signer = signing.TimestampSigner(key=key, salt="django.contrib.sessions.SessionStore")
    for session in apps.get_model("sessions", "Session").objects.using(alias):
        try:
            data = signer.unsign_object(session.session_data)
        except signing.BadSignature:
            continue
        if "_auth_user_backend" in data:
            data["_auth_user_backend"] = settings.AUTHENTICATION_BACKENDS[-1]
            session.session_data = signer.sign_object(data, compress=True)
            session.save()


class Migration(migrations.Migration):
    dependencies = [
        ("poolhouse", "0002_submissions"),
        ("campaigns", "0006_account_generations"),
        ("sessions", "0001_initial"),
        ("django_tasks_database", "0001_initial"),
    ]

    operations = [
        migrations.RunPython(name_jobs, migrations.RunPython.noop),
        migrations.RunPython(keep_people_signed_in, migrations.RunPython.noop),
    ]
