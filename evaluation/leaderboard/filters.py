"""Which runs and topics a leaderboard shows, and in what order. A page keeps them in its URL."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from campaigns.topics import natural_order
from evaluation.scores.headings import heading
from evaluation.scores.topic_choice import TopicChoice
from poolhouse_core.measures import Measure
from pooling.models import Run

BY_NAME = ("run", "team")


@dataclass(frozen=True, kw_only=True)
class Filters(TopicChoice):
    team: Sequence[str] = ()
    # Run ids.
    only: Sequence[str] = ()
    kind: str = ""
    pooled: bool | None = None
    best_per_team: bool = False
    # A measure's name, "run" or "team"; reversed by a leading minus.
    sort: str = ""

    def matches(self, run: Run) -> bool:
        return (
            (not self.team or team_name(run) in self.team)
            and (not self.only or str(run.pk) in self.only)
            and self.kind in ("", run.kind)
            and self.pooled in (None, run.pooled_depth > 0)
        )

    def sorts_by(self, measure: Measure) -> bool:
        return self.sort.removeprefix("-") in (measure.name, heading(measure))

    @property
    def description(self) -> str:
        """What is left out, for a caption; empty if nothing is."""
        parts = [
            self.team and f"runs of {', '.join(self.team)}",
            self.only and "the chosen runs",
            self.kind and f"{self.kind} runs",
            {True: "pooled runs", False: "runs outside the pool", None: ""}[self.pooled],
            self.best_per_team and "each team's best run",
            self.subset,
        ]
        text = "; ".join(str(part) for part in parts if part)
        return text and f"Only {text}."


def team_name(run: Run) -> str:
    return run.team.name if run.team else ""


def team_names(runs: Sequence[Run]) -> list[str]:
    return sorted({team_name(run) for run in runs} - {""}, key=alphabetical)


def alphabetical(name: str) -> list[tuple[int, str] | str]:
    """Puts run9 before run10."""
    parts = re.split(r"(\d+)", name.casefold())
    return [natural_order(part) if number % 2 else part for number, part in enumerate(parts)]
