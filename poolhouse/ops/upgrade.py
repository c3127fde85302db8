"""Creating the database, and bringing an older one up to date."""

import logging
import sqlite3
import sys
import time
from contextlib import closing

from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, OperationalError, connection
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.exceptions import MigrationSchemaMissing
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone
from filelock import FileLock

from assessments.judgments.derive import derive_all_pending
from campaigns.storage.errors import is_full_disk
from poolhouse.models import SecretKey
from poolhouse.ops.scratch import remove_abandoned_scratch, scratch_folder
from poolhouse_core.refusal import Refusal

# Any number would do, so long as every process uses the same.
POSTGRES_LOCK = 0x706F6F6C

logger = logging.getLogger(__name__)
# Django adds these for psycopg, and libpq does not know them.
PSYCOPG_ONLY = ("context", "cursor_factory", "prepare_threshold")


def upgrade_database() -> None:
    remove_abandoned_scratch(settings.DATA_DIR)
    # Commands that start together must not both create the tables.
    with FileLock(settings.DATA_DIR / "upgrade.lock"):
        try:
            _migrate()
        except (DatabaseError, MigrationSchemaMissing) as error:
            if is_full_disk(error):
                raise
            raise Refusal(
                f"The database cannot be opened: {str(error.__context__ or error).strip()}\n"
                "Check POOLHOUSE_DATA. With DATABASE_URL, check that, and that its user owns the "
                "database."
            ) from error
        # This also lets go of PostgreSQL's lock.
        connection.close()


def _migrate() -> None:
    postgres = connection.vendor == "postgresql"
    if postgres:
        _refuse_other_encodings()
        connection.cursor().execute("SELECT pg_advisory_lock(%s)", [POSTGRES_LOCK])
    loader = refuse_newer(connection)
    if set(loader.graph.nodes) - set(loader.applied_migrations):
        if not postgres and loader.applied_migrations:
            _copy_before_upgrade()
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
    derive_all_pending()
    if postgres and not settings.SECRET_KEY_IS_GIVEN:
        # Each data folder makes its own key, and a server would refuse the others' sessions.
        shared, _ = SecretKey.objects.get_or_create(pk=1, defaults={"key": settings.SECRET_KEY})
        settings.SECRET_KEY = shared.key


def _refuse_other_encodings() -> None:
    with connection.cursor() as cursor:
        cursor.execute("SELECT current_database(), current_user, getdatabaseencoding()")
        name, user, encoding = cursor.fetchone()
    if encoding != "UTF8":
        raise Refusal(
            f"The PostgreSQL database {name} is in {encoding}, and Poolhouse needs UTF8. Make "
            "another, copy any data into it with pg_dump, and name it in DATABASE_URL:\n"
            f"createdb --owner {user} --encoding UTF8 --locale C.UTF-8 --template template0 NAME"
        )


def refuse_newer(database: BaseDatabaseWrapper) -> MigrationLoader:
    loader = MigrationLoader(database)
    unknown = set(loader.applied_migrations) - set(loader.disk_migrations)
    if any(app in loader.migrated_apps for app, _ in unknown):
        raise Refusal("This data was stored by a newer Poolhouse. Upgrade Poolhouse to open it.")
    return loader


def _copy_before_upgrade() -> None:
    path = settings.DATA_DIR / f"before-upgrade-{timezone.now():%Y%m%d-%H%M%S}.sqlite3"
    with scratch_folder(settings.DATA_DIR) as folder:
        draft = folder / "copy"
        with closing(sqlite3.connect(draft)) as copy:
            connection.connection.backup(copy)
        draft.replace(path)
    print(f"Upgrading the database. Its earlier state is in {path}", file=sys.stderr)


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
