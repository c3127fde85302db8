"""Backups. A backup is a SQLite database with Poolhouse's own tables, whichever database made it.

So the ordinary migrations bring an old backup up to date, and one copier serves every direction.
"""

import os
import shutil
import sqlite3
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import OperationalError, connection, connections, models, transaction
from django.db.backends.sqlite3.base import DatabaseWrapper
from django.db.models import Model

from assessments.judgments.derive import derive_all_pending
from assessments.models import Judgment
from campaigns.models import BlobPart, Campaign, Document, Picture, Topic, User
from campaigns.storage.database import in_chunks
from poolhouse.ops.installation import place_of
from poolhouse.ops.scratch import scratch_folder
from poolhouse.ops.upgrade import refuse_newer
from poolhouse_core.formats.limits import ID_BYTES
from poolhouse_core.formats.problems import quoted
from poolhouse_core.refusal import Refusal
from poolhouse_core.report import Progress, Report, counted, unwatched

APPS = ("campaigns", "pooling", "assessments", "evaluation")
ROWS_AT_ONCE = {BlobPart: 8, Picture: 8, Document: 500}
PLAIN_FIELDS = (models.IntegerField, models.CharField, models.TextField, models.BooleanField)
TOO_LARGE_FOR_INDEX = "54000"  # PostgreSQL's code for the error.

# Their rows are added and deleted but never changed, and they hold nearly all the bytes.
UNCHANGING: tuple[type[Model], ...] = (BlobPart, Document, Judgment, Picture)


def stored_models() -> list[type[models.Model]]:
    return [model for app in APPS for model in apps.get_app_config(app).get_models()]


@contextmanager
def sqlite_file(path: Path) -> Iterator[str]:
    """The alias of a connection to this scratch file, migrated to today's tables."""
    alias = f"backup-{uuid.uuid4().hex}"
    options = {"init_command": "PRAGMA journal_mode=MEMORY; PRAGMA synchronous=OFF"}
    database = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(path), "OPTIONS": options}
    completed = connections.configure_settings({"default": database})["default"]
    connections[alias] = DatabaseWrapper(completed, alias)
    try:
        refuse_newer(connections[alias])
        call_command("migrate", database=alias, verbosity=0, interactive=False, skip_checks=True)
        yield alias
    finally:
        connections[alias].close()
        del connections[alias]


def row_numbers(model: type[models.Model], alias: str) -> list[int]:
    return list(model._base_manager.using(alias).order_by("pk").values_list("pk", flat=True))


def copy_rows(model: type[models.Model], numbers: Sequence[int], source: str, target: str) -> None:
    """Rows that have gone since `numbers` was read are passed over."""
    into = connections[target]
    fields = model._meta.concrete_fields
    converted = [
        (place, field)
        for place, field in enumerate(fields)
        if not isinstance(getattr(field, "target_field", field), PLAIN_FIELDS)
    ]
    columns = ", ".join(into.ops.quote_name(str(field.column)) for field in fields)
    insert = (
        f"INSERT INTO {into.ops.quote_name(model._meta.db_table)} ({columns}) "
        f"VALUES ({', '.join(['%s'] * len(fields))})"
    )
    stored = model._base_manager.using(source).order_by().values_list(*(f.attname for f in fields))
    for chunk in in_chunks(numbers, ROWS_AT_ONCE.get(model, 5000)):
        rows = [list(row) for row in stored.filter(pk__in=chunk)]
        for row in rows:
            for place, field in converted:
                row[place] = field.get_db_prep_save(row[place], into)
        try:
            with into.cursor() as cursor:
                cursor.executemany(insert, rows)
        except OperationalError as error:
            if getattr(error.__cause__, "sqlstate", "") == TOO_LARGE_FOR_INDEX:
                _refuse_long_id(model, chunk, source)
            raise


def _refuse_long_id(model: type[models.Model], numbers: Sequence[int], source: str) -> None:
    """SQLite indexes ids of any length, and its data may be older than the limit on them."""
    rows: Iterable[Any] = model._base_manager.using(source).filter(pk__in=numbers)
    for row in rows:
        id = vars(row).get("key") or vars(row).get("document") or ""
        if len(id.encode()) > ID_BYTES:
            campaign = getattr(row, "topic", row).campaign
            raise Refusal(
                f"In the campaign {campaign.name}, the {'topic' if model is Topic else 'document'} "
                f"id {quoted(id)} has {len(id.encode()):,} bytes, more than PostgreSQL can index. "
                "Nothing was restored. Restore onto SQLite instead. Or, in the installation that "
                f"made the backup, export that campaign, shorten such ids to {ID_BYTES:,} bytes, "
                "import the files into a new campaign, delete the old one and back up again."
            )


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


def restore_backup(*, path: Path, progress: Progress = unwatched) -> Report:
    _refuse_overwriting()
    with scratch_folder(settings.DATA_DIR) as folder:
        # An older backup is migrated, and the user's file must stay as it is.
        progress("Checking the backup")
        copy = shutil.copyfile(path, folder / "backup")
        _check(copy, path)
        models = stored_models()
        with sqlite_file(copy) as backup, transaction.atomic():
            _refuse_overwriting()
            for model in models:
                # What an unused installation can hold: the first organizer's link, say.
                model._base_manager.all().delete()
            for done, model in enumerate(models):
                progress(f"Restoring {model._meta.verbose_name_plural}", done / len(models))
                copy_rows(model, row_numbers(model, backup), backup, "default")
            with connection.cursor() as cursor:
                for statement in connection.ops.sequence_reset_sql(no_style(), models):
                    cursor.execute(statement)
    derive_all_pending()
    return Report(f"Restored {describe_contents('default')}.")


def _refuse_overwriting() -> None:
    if holds_data():
        raise Refusal(
            "This installation already holds data, which a restore never overwrites. "
            "Point POOLHOUSE_DATA at a new folder, or DATABASE_URL at an empty database."
        )


def _check(copy: Path, shown: Path) -> None:
    try:
        with closing(sqlite3.connect(copy)) as database:
            database.execute("SELECT count(*) FROM campaigns_campaign")
            (verdict,) = database.execute("PRAGMA quick_check(1)").fetchone()
    except sqlite3.DatabaseError as error:
        verdict = str(error)
    if verdict != "ok":
        raise Refusal(
            f"{shown} is not a whole Poolhouse backup ({verdict}). "
            "Use a file that `poolhouse backup` wrote."
        )
