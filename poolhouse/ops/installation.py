"""Where an installation keeps its data, and how it opens it safely."""

import os
import secrets
import sqlite3
import tempfile
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

from environ import Env

from poolhouse_core.refusal import Refusal


def url_setting(name: str, schemes: Collection[str]) -> str:
    value = os.environ.get(name, "")
    if value and value.partition("://")[0] not in schemes:
        starts = " or ".join(f"{scheme}://" for scheme in schemes)
        raise Refusal(f"{name} must start with {starts}.")
    return value


def count_setting(name: str, default: int) -> int:
    value = os.environ.get(name) or str(default)
    if not value.isdecimal():
        raise Refusal(f"{name} must be a whole number, such as {default}.")
    return int(value)


def flag_setting(name: str) -> bool:
    return bool(Env.parse_value(os.environ.get(name, ""), bool))


def stored_secret(folder: Path) -> str:
    """The installation's secret key, made on first use."""
    path = folder / "secret-key"
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=folder, delete=False) as draft:
            draft.write(secrets.token_urlsafe(50))
        # A link appears whole or not at all, so processes that start together agree on one key.
        with suppress(FileExistsError):
            path.hardlink_to(draft.name)
        Path(draft.name).unlink()
    return path.read_text()


def wal_is_safe(version: tuple[int, ...]) -> bool:
    """Whether this SQLite has the fix for "The WAL-Reset Bug" (sqlite.org/wal.html)."""
    return (
        version >= (3, 51, 3) or (3, 50, 7) <= version < (3, 51) or (3, 44, 6) <= version < (3, 45)
    )


def place_of(database: dict[str, Any]) -> str:
    """Where the data is, to follow "in"."""
    if database["ENGINE"].endswith("sqlite3"):
        return str(Path(database["NAME"]).parent)
    return f"the PostgreSQL database {database['NAME']}"


def sqlite_database(path: Path) -> dict[str, Any]:
    journal = "WAL" if wal_is_safe(sqlite3.sqlite_version_info) else "PERSIST"
    pragmas = [
        f"journal_mode={journal}",
        "journal_size_limit=67108864",
        "synchronous=FULL",
        "secure_delete=FAST",
        "cache_size=-32768",
    ]
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": path,
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": 120,
            "init_command": ";".join(f"PRAGMA {pragma}" for pragma in pragmas),
        },
    }
