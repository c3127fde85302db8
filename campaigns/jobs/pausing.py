"""Jobs pause between their steps while the server on the same machine is busy.

A lower priority is no substitute: it does not reach the database's own processes.
"""

import threading
import time
from collections.abc import Callable

from django.db import connection

# However busy the server stays, a job goes on at a twentieth of its speed or better.
PAUSE_PER_SECOND_WORKED = 19
LONGEST_PAUSE = 0.5
POLL_SECONDS = 0.002

_is_busy: Callable[[], bool] | None = None
_this_thread = threading.local()


def set_busy_check(is_busy: Callable[[], bool] | None) -> None:
    """For this whole process. Without one, nothing pauses."""
    global _is_busy
    _is_busy = is_busy


def pause_if_busy() -> None:
    # The requests may be waiting for this very transaction.
    if _is_busy is None or connection.in_atomic_block:
        return
    now = time.monotonic()
    worked = now - getattr(_this_thread, "since", now)
    until = now + min(PAUSE_PER_SECOND_WORKED * worked, LONGEST_PAUSE)
    while _is_busy() and time.monotonic() < until:
        time.sleep(POLL_SECONDS)
    _this_thread.since = time.monotonic()
