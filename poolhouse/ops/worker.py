"""The process that runs background jobs, which the server restarts if it dies."""

import atexit
import logging
import multiprocessing
import os
import signal
import threading
import time
from ctypes import c_int
from itertools import count

from campaigns.jobs.pausing import set_busy_check
from poolhouse.ops.startup import start_django, tune_memory

logger = logging.getLogger(__name__)

RECOVERY_SECONDS = 3
ROUNDS_PER_CLEAN_UP = 1200


def keep_worker_alive(active_requests: c_int) -> None:
    while threading.main_thread().is_alive():
        worker = multiprocessing.get_context("spawn").Process(
            target=_work_for_server, args=[active_requests], daemon=True
        )
        worker.start()
        # Asked to stop, it would finish its job first. An interrupted job is started again.
        atexit.register(worker.kill)
        worker.join()
        time.sleep(1)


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


def _work_for_server(active_requests: c_int) -> None:
    def exit_with_server() -> None:
        if server := multiprocessing.parent_process():
            server.join()
            os._exit(0)

    threading.Thread(target=exit_with_server, daemon=True).start()
    # Ctrl-C reaches the whole process group, and must not print a traceback while this starts.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # One request alone, such as a slow report, has a core to itself, so jobs need not pause for it.
    set_busy_check(lambda: active_requests.value > 1)
    tune_memory()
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
