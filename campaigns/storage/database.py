"""Write transactions and bulk rows, the same on SQLite and PostgreSQL."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import chain
from typing import Any, TypeVar

from django.db import connection, models, transaction
from filelock import BaseFileLock, FileLock

from campaigns.jobs.pausing import pause_if_busy
from campaigns.models import Campaign
from campaigns.storage.sql import execute_for_each, places

T = TypeVar("T")
# Up to this many, the ways of inserting in bulk cost more to start than they save.
FEW_ROWS = 16
TRANSACTION_SECONDS = 0.01

_this_process = threading.Lock()
_this_thread = threading.local()


@contextmanager
def writing(campaign: Campaign) -> Iterator[None]:
    """A transaction that is the campaign's only writer. Keep it short: judging waits for it.

    Inside another for the same campaign it adds nothing, not even a savepoint.
    """
    outer = getattr(_this_thread, "campaign", None)
    if outer == campaign.uid:
        yield
        return
    with _write_lock(), transaction.atomic():
        if connection.vendor == "postgresql":
            lock = "SELECT 1 FROM campaigns_campaign WHERE id = %s FOR NO KEY UPDATE"
            connection.cursor().execute(lock, [campaign.pk])
        _this_thread.campaign = campaign.uid
        try:
            yield
        finally:
            _this_thread.campaign = outer


@contextmanager
def staging() -> Iterator[None]:
    """A transaction for rows that nothing refers to yet. On PostgreSQL, no one waits for it."""
    with _write_lock(), transaction.atomic():
        yield


def write_each(campaign: Campaign, items: Iterable[T], write: Callable[[T], object]) -> None:
    """Write the items in transactions so short that no assessor notices. No item is split."""
    remaining = deque(items)
    while remaining:
        with writing(campaign):
            until = time.monotonic() + TRANSACTION_SECONDS
            write(remaining.popleft())
            while remaining and time.monotonic() < until:
                write(remaining.popleft())


@contextmanager
def _write_lock() -> Iterator[None]:
    """SQLite does not queue writers: one that waits sleeps ever longer, while an import goes on.

    Here a waiting writer holds the first lock, so one that has just written cannot overtake it.
    """
    if connection.vendor != "sqlite":
        pause_if_busy()
        yield
        return
    next_lock, writer_lock = _locks(str(connection.settings_dict["NAME"]))
    # This thread is writing already, or has just committed, and must not queue behind itself.
    if connection.in_atomic_block or writer_lock.is_locked:
        yield
        return
    pause_if_busy()
    with _this_process:
        with next_lock:
            writer_lock.acquire()
        try:
            yield
        finally:
            writer_lock.release()


@cache
def _locks(database: str) -> list[BaseFileLock]:
    return [FileLock(f"{database}-{name}.lock", poll_interval=0.001) for name in ("next", "writer")]


def insert_rows(
    model: type[models.Model], names: Sequence[str], rows: Iterable[tuple[Any, ...]], **same: Any
) -> None:
    """Insert plain tuples, some twenty times faster than `bulk_create`.

    `names` are the tuples' attributes (`topic_id`), which must be numbers, text or None. Other
    fields take their value from `same`, or else their default.
    """
    rows = list(rows)
    fields = {field.attname: field for field in model._meta.concrete_fields}
    rest = [field for name, field in fields.items() if name not in names and not field.primary_key]
    constants = tuple(
        field.get_db_prep_save(same.get(field.attname, field.get_default()), connection)
        for field in rest
    )
    quote = connection.ops.quote_name
    columns = [quote(str(field.column)) for field in (*(fields[name] for name in names), *rest)]
    target = f"{quote(model._meta.db_table)} ({', '.join(columns)})"
    if len(rows) <= FEW_ROWS:
        insert = f"INSERT INTO {target} VALUES {places(columns)}"
        execute_for_each(insert, (row + constants for row in rows))
        return
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row + constants)
        else:
            # Binding values is most of the cost, so the constants are bound once for many rows.
            # Django's cursor would spend a third as long again on rewriting the placeholders.
            one_row = f"({', '.join('?' * len(names))})"
            for chunk in in_chunks(rows, 250):
                connection.connection.execute(
                    f"INSERT INTO {target} SELECT *{', ?' * len(constants)} "
                    f"FROM (VALUES {', '.join([one_row] * len(chunk))})",
                    [*constants, *chain.from_iterable(chunk)],
                )


def in_chunks(values: Sequence[T], size: int = 10_000) -> Iterator[Sequence[T]]:
    """Slices small enough for one `IN (...)`."""
    for start in range(0, len(values), size):
        yield values[start : start + size]
