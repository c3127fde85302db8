"""Copying Poolhouse's tables between two databases with the same migrations."""

import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.apps import apps
from django.core.management import call_command
from django.db import OperationalError, connections, models
from django.db.backends.sqlite3.base import DatabaseWrapper

from campaigns.database import in_chunks
from campaigns.formats.findings import quoted
from campaigns.formats.limits import ID_BYTES
from campaigns.models import BlobPart, Document, Topic
from campaigns.refusal import Refusal
from poolhouse.upgrade import refuse_newer

APPS = ("campaigns", "pooling", "assessments", "evaluation")
ROWS_AT_ONCE = {BlobPart: 8, Document: 500}
PLAIN_FIELDS = (models.IntegerField, models.CharField, models.TextField, models.BooleanField)
TOO_LARGE_FOR_INDEX = "54000"  # PostgreSQL's code for the error.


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
