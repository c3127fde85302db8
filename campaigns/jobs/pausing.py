"""Long work rests between its steps while people wait for the server that shares its machine."""

import threading
import time
from collections.abc import Callable

from django.db import connection

# However busy the server stays, work goes on at a twentieth of its speed or better.
REST_FOR_EACH_SECOND = 19
LONGEST_REST = 0.5
POLL_SECONDS = 0.002

_people_wait: Callable[[], bool] | None = None
_this_thread = threading.local()


def give_way_while(people_wait: Callable[[], bool] | None) -> None:
    """From now on, in this whole process."""
    global _people_wait
    _people_wait = people_wait


def give_way() -> None:
    # Inside a transaction, the wait may be for us.
    if _people_wait is None or connection.in_atomic_block:
        return
    now = time.monotonic()
    worked = now - getattr(_this_thread, "since", now)
    until = now + min(REST_FOR_EACH_SECOND * worked, LONGEST_REST)
    while _people_wait() and time.monotonic() < until:
        time.sleep(POLL_SECONDS)
    _this_thread.since = time.monotonic()
