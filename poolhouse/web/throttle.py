"""Limits on how often something may be asked for. Each process counts for itself."""

from time import time

from django.core.cache import cache

from poolhouse_core.refusal import Refusal


class RateLimited(Refusal):
    def __init__(self, limit: str, seconds: int) -> None:
        super().__init__(f"The limit is {limit}. Try again in {seconds:,} seconds.")
        self.seconds = seconds


def throttle(what: str, who: object, *, most: int, seconds: int) -> None:
    """Count one more of `what`, as in "requests per minute", and refuse past `most`."""
    window, elapsed = divmod(int(time()), seconds)
    key = f"{what}:{who}:{window}".replace(" ", "-")
    cache.add(key, 0, 2 * seconds)
    if cache.incr(key) > most:
        raise RateLimited(f"{most:,} {what}", seconds - elapsed)
