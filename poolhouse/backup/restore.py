"""Filling an empty installation from a backup."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from django.conf import settings
from django.core.management.color import no_style
from django.db import connection, transaction

from assessments.derive import derive_pending
from campaigns.refusal import Refusal
from campaigns.report import Progress, Report, unwatched
from poolhouse.backup.copying import copy_rows, row_numbers, sqlite_file, stored_models
from poolhouse.backup.take import describe_contents, holds_data
from poolhouse.scratch import scratch_folder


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
    derive_pending()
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
