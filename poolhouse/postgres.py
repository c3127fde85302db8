"""Waiting for a PostgreSQL server that starts later than Poolhouse."""

import logging
import time

from django.db import OperationalError, connection

logger = logging.getLogger(__name__)

# Django adds these for psycopg, and libpq does not know them.
PSYCOPG_ONLY = ("context", "cursor_factory", "prepare_threshold")


def wait_for_postgres() -> None:
    """Returns once the server answers, even if its answer is to refuse the password or database."""
    if connection.vendor != "postgresql":
        return
    try:
        connection.ensure_connection()
    except OperationalError as error:
        if _is_late():
            logger.warning(
                "Waiting for PostgreSQL. If this goes on, check that it is running, and check "
                "DATABASE_URL. The cause: %s",
                " ".join(str(error).split()),
            )
        while _is_late():
            time.sleep(1)


def _is_late() -> bool:
    """Asks as pg_isready does, since a failed connection has no code to tell its cause by."""
    from psycopg.conninfo import make_conninfo
    from psycopg.pq import PGconn, Ping

    given = connection.get_connection_params()
    address = make_conninfo(**{name: given[name] for name in given if name not in PSYCOPG_ONLY})
    return PGconn.ping(address.encode()) in (Ping.NO_RESPONSE, Ping.REJECT)
