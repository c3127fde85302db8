"""Keeping a few costly things in memory."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

T = TypeVar("T")


class Cache(Generic[T]):
    """The latest value of each of a few keys.

    The version must come from the database, so that no process can serve a stale value.
    """

    def __init__(self, size: int = 4) -> None:
        self._size = size
        self._kept: OrderedDict[Hashable, tuple[Hashable, T]] = OrderedDict()
        # Ten readers who arrive together wait for one load instead of making ten.
        self._lock = threading.RLock()

    def get(self, key: Hashable, version: Hashable, make: Callable[[], T]) -> T:
        with self._lock:
            if key not in self._kept or self._kept[key][0] != version:
                self._kept.pop(key, None)
                self._kept[key] = version, make()
            self._kept.move_to_end(key)
            while len(self._kept) > self._size:
                self._kept.popitem(last=False)
            return self._kept[key][1]
