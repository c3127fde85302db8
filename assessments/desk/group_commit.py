"""Letting desks that save at the same moment share one commit.

Waiting for the disk takes longer than all else in a save, and only one writer can do it at a
time. So whoever arrives during a commit is carried out in the next, by the first of them.
"""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from django.db import connection

from campaigns.database import writing
from campaigns.models import Campaign

T = TypeVar("T")
Job = tuple[Callable[[], Any], Future[Any]]

_turn = threading.Condition()
_waiting: dict[int, list[Job]] = {}
_committing: set[int] = set()


def committed(campaign: Campaign, action: Callable[[], T]) -> T:
    """The action's result, once what it wrote is on disk.

    It may run in another thread, and again after being rolled back.
    """
    if connection.in_atomic_block:
        with writing(campaign):
            return action()
    future: Future[T] = Future()
    with _turn:
        _waiting.setdefault(campaign.pk, []).append((action, future))
        _turn.wait_for(lambda: future.done() or campaign.pk not in _committing)
        if future.done():
            return future.result()
        _committing.add(campaign.pk)
        jobs = _waiting.pop(campaign.pk)
    try:
        _carry_out(campaign, jobs)
    finally:
        with _turn:
            _committing.remove(campaign.pk)
            _turn.notify_all()
    return future.result()


def _carry_out(campaign: Campaign, jobs: list[Job]) -> None:
    try:
        with writing(campaign):
            results = [action() for action, _ in jobs]
    except Exception as error:
        # Failures are rare, so doing the others' work again is cheaper than a savepoint for each.
        if len(jobs) == 1:
            jobs[0][1].set_exception(error)
        else:
            for job in jobs:
                _carry_out(campaign, [job])
    else:
        for (_, future), result in zip(jobs, results, strict=True):
            future.set_result(result)
