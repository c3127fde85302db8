"""Taking a consistent backup while people go on judging."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.db import connection, connections, transaction
from django.db.models import Model

from assessments.models import Judgment
from campaigns.database import in_chunks
from campaigns.models import BlobPart, Campaign, Document, User
from campaigns.refusal import Refusal
from campaigns.report import Progress, Report, counted, unwatched
from poolhouse.backup.copying import copy_rows, row_numbers, sqlite_file, stored_models
from poolhouse.installation import place_of
from poolhouse.scratch import scratch_folder

# Their rows are added and deleted but never changed, and they hold nearly all the bytes.
UNCHANGING: tuple[type[Model], ...] = (BlobPart, Document, Judgment)


def take_backup(*, path: Path, progress: Progress = unwatched) -> Report:
    if not holds_data():
        raise Refusal(
            f"There is nothing to back up in {place_of(connection.settings_dict)}. "
            "Set POOLHOUSE_DATA, or DATABASE_URL, as the server has it."
        )
    if path.exists():
        raise Refusal(f"{path} exists already. Choose another name, or move it away.")
    if not path.parent.is_dir():
        raise Refusal(f"There is no folder {path.parent}. Make it first.")
    with scratch_folder(path.parent) as folder:
        draft = folder / "backup"
        draft.touch(mode=0o600)
        with sqlite_file(draft) as backup:
            connections[backup].disable_constraint_checking()
            with transaction.atomic(using=backup):
                _copy_everything(backup, progress)
            connections[backup].check_constraints()
            contents = describe_contents(backup)
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.rename(path)
    return Report(f"Backed up {contents} to {path}.")


def holds_data() -> bool:
    return Campaign.objects.exists() or User.objects.exists()


def describe_contents(alias: str) -> str:
    campaigns, judgments = (model.objects.using(alias).count() for model in (Campaign, Judgment))
    return f"{counted(campaigns, 'campaign')} and {counted(judgments, 'judgment')}"


def _copy_everything(backup: str, progress: Progress) -> None:
    """The bulk goes first, with no lock; the snapshot then needs only what is left."""
    for model in UNCHANGING:
        progress(f"Copying {model._meta.verbose_name_plural}")
        copy_rows(model, row_numbers(model, "default"), "default", backup)
    progress("Taking the snapshot")
    copied = {model: set(row_numbers(model, backup)) for model in stored_models()}
    gone = {}
    with _snapshot():
        for model, have in copied.items():
            wanted = set(row_numbers(model, "default"))
            copy_rows(model, sorted(wanted - have), "default", backup)
            gone[model] = sorted(have - wanted)
    for model, numbers in gone.items():
        for chunk in in_chunks(numbers):
            model._base_manager.using(backup).filter(pk__in=chunk).delete()


@contextmanager
def _snapshot() -> Iterator[None]:
    sqlite = connection.vendor == "sqlite"
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED" if sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")
