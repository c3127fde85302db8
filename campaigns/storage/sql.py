"""Plain SQL for the statements behind every key press.

The ORM takes ten times longer to build one of these than the database takes to answer it, and a
judgment needs some twenty. Each is written to run unchanged on SQLite and PostgreSQL.
A LIMIT is written out, because PostgreSQL plans anew each time for one that is a parameter.
"""

from collections.abc import Collection, Iterable
from functools import cache
from typing import Any, TypeVar

from django.db import connection, models

M = TypeVar("M", bound=models.Model)


def select(sql: str, *values: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        return list(cursor.fetchall())


def instances(model: type[M], condition: str, *values: Any) -> list[M]:
    """The rows that meet a condition, as the ORM would give them."""
    head, names, converters = _reader(model)
    found = []
    for row in map(list, select(f"{head} WHERE {condition}", *values)):
        for place, column, convert in converters:
            row[place] = convert(row[place], column, connection)
        found.append(model.from_db(connection.alias, names, row))
    return found


@cache
def _reader(model: type[models.Model]) -> tuple[str, list[str], list[tuple[int, Any, Any]]]:
    fields, table = model._meta.concrete_fields, model._meta.db_table
    converters = [
        (place, column, convert)
        for place, column in enumerate(field.get_col(table) for field in fields)
        for convert in connection.ops.get_db_converters(column)
        + column.get_db_converters(connection)
    ]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    return f"SELECT {columns} FROM {table}", [field.attname for field in fields], converters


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
