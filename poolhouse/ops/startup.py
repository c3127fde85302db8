"""Bringing Django and the database up for a command that needs them."""

import gc
import os
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from poolhouse_core.refusal import Refusal

if TYPE_CHECKING:
    from campaigns.models import Campaign


def tune_memory() -> None:
    """For the program's own processes, which work through large arrays and files."""
    # Imports and bulk rows make many objects and few cycles.
    gc.set_threshold(50_000)
    # Once glibc has freed a block this large, it reuses smaller ones instead of mapping new pages
    # for each (see M_MMAP_THRESHOLD in mallopt(3)). That saves a sixth of reading a run.
    bytes(2**24)


def start_django() -> None:
    import django
    from django.core.exceptions import ImproperlyConfigured

    os.environ["DJANGO_SETTINGS_MODULE"] = "poolhouse.settings"
    try:
        django.setup()
    except ImproperlyConfigured as error:
        raise Refusal(
            f"The settings cannot be used: {error}. PostgreSQL needs Poolhouse's `postgres` extra."
        ) from error
    except OSError as error:
        raise Refusal(
            f"The data folder cannot be used: {error}. Set POOLHOUSE_DATA to a writable folder."
        ) from error


def open_database(*, wait: bool = False) -> None:
    """Start Django, and create or upgrade the database. A service may `wait` for it to answer."""
    start_django()
    from poolhouse.ops.open_files import raise_open_file_limit
    from poolhouse.ops.upgrade import upgrade_database, wait_for_postgres

    # An import keeps each of its zip archives open.
    raise_open_file_limit()
    if wait:
        wait_for_postgres()
    upgrade_database()


def open_campaign(name: str) -> "Campaign":
    open_database()
    from campaigns.lifecycle import find_campaign

    campaign = find_campaign(name)
    context = click.get_current_context(silent=True)
    if context:
        context.with_resource(_logged(campaign, context))
    return campaign


@contextmanager
def _logged(campaign: "Campaign", context: click.Context) -> Iterator[None]:
    """Adds the command to the campaign's log once it has succeeded, if it changed anything."""
    from django.db import connection

    from campaigns.log import Writes, log_action

    with connection.execute_wrapper(writes := Writes()):
        yield
    if writes.seen:
        action = str(context.find_root().invoked_subcommand).capitalize()
        detail = shlex.join(sys.argv[1:])
        log_action(campaign=campaign, actor="command line", action=action, detail=detail)
