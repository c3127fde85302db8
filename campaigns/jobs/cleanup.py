"""Clearing away what interrupted or abandoned work left behind. None of it ever showed."""

import uuid
from datetime import timedelta

from django.apps import apps
from django.contrib.sessions.models import Session
from django.db.models import UUIDField
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from campaigns.documents.importing import discard_batch
from campaigns.models import BlobPart, DocumentBatch, Invitation, Job
from campaigns.storage import blobs

# Far longer than any import takes between writing a blob and naming it.
GRACE = timedelta(days=1)


def clean_up() -> None:
    now = timezone.now()
    old = now - GRACE
    Job.objects.filter(state=Job.State.DRAFT, created__lt=old).delete()
    DBTaskResult.objects.filter(finished_at__lt=old).delete()
    Invitation.objects.filter(expires__lt=now).delete()
    Session.objects.filter(expire_date__lt=now).delete()
    for batch in list(DocumentBatch.objects.filter(complete=False, touched__lt=old)):
        discard_batch(batch)
    stored = BlobPart.objects.filter(number=0, created__lt=old)
    if keys := set(stored.values_list("key", flat=True)):
        blobs.discard(keys - _named_keys())


def _named_keys() -> set[uuid.UUID]:
    """Every UUID in any table, so that a new kind of blob cannot be overlooked."""
    uploads = Job.objects.exclude(uploads=[]).values_list("uploads", flat=True)
    keys = {uuid.UUID(key) for files in uploads for _, _, key in files}
    for model in apps.get_models():
        for field in model._meta.concrete_fields:
            if isinstance(field, UUIDField) and model is not BlobPart:
                keys.update(model._default_manager.values_list(field.name, flat=True))
    return keys
