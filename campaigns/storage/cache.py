"""Keeping costly things in memory."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

T = TypeVar("T")

MAX_BYTES = 2**30


class _Entry(Generic[T]):
    def __init__(self) -> None:
        # Ten readers who arrive together wait for one load instead of making ten.
        self.lock = threading.RLock()
        self.kept: tuple[Hashable, T] | None = None
        self.bytes = 0


class Cache(Generic[T]):
    """The latest value of each key. The keys used longest ago go, but never the last one used.

    The version must come from the database, so that no process can serve a stale value.
    """

    def __init__(self, size: int = 64, bytes_of: Callable[[T], float] = lambda _: 0) -> None:
        """It keeps `size` values at most, and MAX_BYTES by their `bytes_of`."""
        self._size, self._bytes_of = size, bytes_of
        self._entries: OrderedDict[Hashable, _Entry[T]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable, version: Hashable, make: Callable[[], T]) -> T:
        with self._lock:
            entry = self._entries.setdefault(key, _Entry())
            self._entries.move_to_end(key)
        with entry.lock:
            if entry.kept is None or entry.kept[0] != version:
                entry.kept, entry.bytes = None, 0
                try:
                    entry.kept = version, make()
                    entry.bytes = int(self._bytes_of(entry.kept[1]))
                finally:
                    self._evict()
            return entry.kept[1]

    def _evict(self) -> None:
        with self._lock:
            total = sum(entry.bytes for entry in self._entries.values())
            while len(self._entries) > (1 if total > MAX_BYTES else self._size):
                total -= self._entries.popitem(last=False)[1].bytes
