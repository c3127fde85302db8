"""Formatting numbers for pages and files."""

import math


def score(value: float | None) -> str:
    """Four decimals, rounded as trec_eval rounds them."""
    return "–" if value is None or math.isnan(value) else f"{value:.4f}"


def percent(share: float | None) -> str:
    """Shows 100% or 0% only when the share is exactly that."""
    if share is None or math.isnan(share):
        return "–"
    return f"{min(max(share, 0.01), 0.99) if 0 < share < 1 else share:.0%}"


def plain(value: object) -> str:
    """A stored setting, without Python's brackets and capitals."""
    if isinstance(value, dict):
        return "; ".join(f"{name}: {plain(each)}" for name, each in value.items())
    if isinstance(value, list):
        return ", ".join(map(plain, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "–" if value is None else str(value)


def signed(value: float | None, decimals: int = 4) -> str:
    if value is None or math.isnan(value):
        return "–"
    return f"{value:+.{decimals}f}".replace("-", "−") if value else "0"


def hundredths(value: float | None) -> str:
    return "–" if value is None or math.isnan(value) else f"{value:.2f}".replace("-", "−")


def fine_percent(share: float | None) -> str:
    return "–" if share is None or math.isnan(share) else f"{share:.1%}".replace("-", "−")


def verdict(name: str) -> str:
    return name.replace("_", " ").capitalize()


def duration(seconds: float | None) -> str:
    """An estimate of working time, coarsely rounded."""
    if seconds is None:
        return "–"
    minutes = max(round(seconds / 60), 1) if seconds else 0
    if minutes < 58:
        return f"{minutes} min"
    if minutes >= 600:
        return f"{round(minutes / 60):,} h"
    hours, rest = divmod(round(minutes / 5) * 5, 60)
    return f"{hours} h {rest} min" if rest else f"{hours} h"
