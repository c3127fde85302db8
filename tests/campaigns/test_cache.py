import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from campaigns.storage.cache import MAX_BYTES, Cache


def kept(cache, keys):
    return [key for key in keys if cache.get(key, 1, lambda: 0)]


def test_one_load_holds_up_only_the_readers_of_its_key():
    cache, started, finish = Cache(), threading.Event(), threading.Event()

    def slow():
        started.set()
        return "slow" if finish.wait(10) else "waited for the other key"

    with ThreadPoolExecutor() as threads:
        first = threads.submit(cache.get, "a", 1, slow)
        started.wait()
        second = threads.submit(cache.get, "a", 1, lambda: "loaded twice")
        assert cache.get("b", 1, lambda: "quick") == "quick"
        finish.set()
    assert (first.result(), second.result()) == ("slow", "slow")


@pytest.mark.parametrize(
    ("shares", "staying"),
    [([0.01] * 6, "abcdef"), ([0.5, 0.4, 0.3], "bc"), ([0.1, 0.1, 3], "c")],
)
def test_the_oldest_values_go_when_memory_is_full(shares, staying):
    cache = Cache(bytes_of=lambda share: share * MAX_BYTES)
    values = dict(zip("abcdef", shares, strict=False))
    for key in values:
        cache.get(key, 1, lambda key=key: values[key])
    assert sorted(kept(cache, reversed(values))) == list(staying)


def test_a_new_version_or_a_failed_load_leaves_no_old_value():
    cache = Cache()
    assert cache.get("a", 1, lambda: "old") == "old"
    with pytest.raises(ZeroDivisionError):
        cache.get("a", 2, lambda: 1 / 0)
    assert cache.get("a", 2, lambda: "new") == "new"
