"""What long work tells its user, on a page or in a terminal."""

from dataclasses import dataclass, field
from typing import Protocol


class Progress(Protocol):
    def __call__(self, step: str, share_done: float | None = None) -> None: ...


def unwatched(step: str, share_done: float | None = None) -> None:
    """Progress for work that nobody watches."""


@dataclass
class Outcome:
    """The result for one file or run. With errors, nothing of it was stored."""

    subject: str
    result: str = ""
    notes: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


@dataclass
class Report:
    summary: str
    outcomes: list[Outcome] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def refused(self) -> bool:
        return any(outcome.errors for outcome in self.outcomes)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some_of(names: list[str], shown: int = 8) -> str:
    rest = f" and {len(names) - shown:,} more" if len(names) > shown else ""
    return ", ".join(names[:shown]) + rest
