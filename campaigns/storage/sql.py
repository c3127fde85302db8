"""Plain SQL for the statements behind every key press.

Through the ORM one of these takes four to eight times as long, and a judgment needs some twenty.
Each runs unchanged on SQLite and PostgreSQL. A LIMIT is written out, because PostgreSQL plans a
statement again each time if its LIMIT is a parameter.
"""

from collections.abc import Collection, Iterable
from typing import Any, TypeVar

from django.db import connection, models

M = TypeVar("M", bound=models.Model)


def select(sql: str, *values: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        return list(cursor.fetchall())


def instances(model: type[M], condition: str, *values: Any) -> list[M]:
    """The rows that meet a condition, as model instances."""
    query = f"SELECT * FROM {model._meta.db_table} WHERE {condition}"
    return list(model._default_manager.raw(query, values))


def execute(sql: str, *values: Any) -> int:
    """Returns how many rows changed."""
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        return int(cursor.rowcount)


def execute_for_each(sql: str, rows: Iterable[tuple[Any, ...]]) -> None:
    if rows := list(rows):
        with connection.cursor() as cursor:
            cursor.executemany(sql, rows)


def places(values: Collection[Any]) -> str:
    """The brackets of an `IN`, with a placeholder for each value."""
    return f"({', '.join(['%s'] * len(values)) or 'NULL'})"
