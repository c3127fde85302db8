"""Group commit: writes that arrive during one commit share the next.

Only one writer at a time can wait for the disk, so on a slow one that wait limits the saves.
"""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from django.db import connection

from campaigns.models import Campaign
from campaigns.storage.database import writing

T = TypeVar("T")
PendingWrite = tuple[Callable[[], Any], Future[Any]]

_changed = threading.Condition()
# Both by the campaign's primary key.
_waiting: dict[int, list[PendingWrite]] = {}
_committing: set[int] = set()


def commit_in_group(campaign: Campaign, write: Callable[[], T]) -> T:
    """The result of `write`, once what it wrote is on disk.

    It may run in another thread, and again after being rolled back.
    """
    if connection.in_atomic_block:
        with writing(campaign):
            return write()
    future: Future[T] = Future()
    with _changed:
        _waiting.setdefault(campaign.pk, []).append((write, future))
        _changed.wait_for(lambda: future.done() or campaign.pk not in _committing)
        if future.done():
            return future.result()
        _committing.add(campaign.pk)
        group = _waiting.pop(campaign.pk)
    try:
        _commit(campaign, group)
    finally:
        with _changed:
            _committing.remove(campaign.pk)
            _changed.notify_all()
    return future.result()


def _commit(campaign: Campaign, group: list[PendingWrite]) -> None:
    try:
        with writing(campaign):
            results = [write() for write, _ in group]
    except Exception as error:
        # Failures are rare, so repeating the other writes is cheaper than a savepoint for each.
        if len(group) == 1:
            group[0][1].set_exception(error)
        else:
            for pending in group:
                _commit(campaign, [pending])
    else:
        for (_, future), result in zip(group, results, strict=True):
            future.set_result(result)
