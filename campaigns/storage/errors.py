"""Telling a full disk and an unreachable database from other errors."""

import errno
import logging
from collections.abc import Iterator

FULL_DISK = (
    "The disk is full, so this was not saved. Everything saved before is safe. "
    "Free some space and try again."
)
UNREACHABLE = "The database is not answering. Everything saved before is safe. Try again shortly."


def is_full_disk(error: BaseException | None) -> bool:
    """Whether this error, or one that led to it, says that there is no room to write."""
    return any(
        getattr(each, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        or getattr(each, "sqlite_errorname", None) == "SQLITE_FULL"
        or getattr(each, "sqlstate", None) == "53100"
        for each in _chain(error)
    )


def is_unreachable(error: BaseException | None) -> bool:
    """Whether PostgreSQL is down or going down. Without a connection, an error has no code."""
    return any(
        (each.sqlstate or "08").startswith(("08", "57P"))
        for each in _chain(error)
        if hasattr(each, "sqlstate") and _is_operational(each)
    )


def in_one_line_if_unreachable(record: logging.LogRecord) -> bool:
    """A filter for the log, which an outage would fill with the same traceback."""
    if record.exc_info and is_unreachable(error := record.exc_info[1]):
        record.msg = f"{record.getMessage()}: {' '.join(str(error).split())}"
        record.args = record.exc_info = None
    return True


def _is_operational(error: BaseException) -> bool:
    # By name, because psycopg is an extra.
    return any(kind.__name__ == "OperationalError" for kind in type(error).__mro__)


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__
