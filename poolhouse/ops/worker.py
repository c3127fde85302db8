"""Running background jobs."""

import logging
import threading
import time
from collections.abc import Sequence
from itertools import count

from campaigns.jobs.pausing import set_busy_check
from poolhouse.ops.startup import start_django

logger = logging.getLogger(__name__)

RECOVERY_SECONDS = 3
ROUNDS_PER_CLEAN_UP = 1200


def work() -> None:
    """Run jobs until stopped. Any number of workers can share a database."""
    from django.core.management import call_command
    from django.db import DatabaseError

    threading.Thread(target=_maintain, daemon=True).start()
    while True:
        try:
            call_command(
                "db_worker", interval=0.25, startup_delay=False, reload=False, skip_checks=True
            )
            return
        except DatabaseError:
            logger.exception("Could not look for jobs")
            time.sleep(RECOVERY_SECONDS)


def work_for_server(active_requests: Sequence[int]) -> None:
    """`active_requests` has a live count for each of the server's processes."""
    # One request alone, such as a slow report, has a core to itself, so jobs need not pause for it.
    set_busy_check(lambda: sum(active_requests) > 1)
    start_django()
    work()


def _maintain() -> None:
    from django.db import close_old_connections

    from campaigns.jobs.cleanup import clean_up
    from campaigns.jobs.running import recover_jobs
    from pooling.retrieval.index_folders import remove_outdated_indexes

    for number in count():
        try:
            close_old_connections()
            recover_jobs()
            if number % ROUNDS_PER_CLEAN_UP == 0:
                clean_up()
                remove_outdated_indexes()
        except Exception:
            logger.exception("Could not recover interrupted jobs")
        time.sleep(RECOVERY_SECONDS)
