"""What differs between two releases, or between one and the live qrels."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from campaigns.people.access import Access
from campaigns.topics import natural_order
from evaluation.leaderboard.filters import team_name
from evaluation.leaderboard.measures import best_first
from evaluation.leaderboard.table import shared_ranks
from evaluation.models import Release
from evaluation.releases.store import LIVE
from evaluation.scores.context import ScoreContext, scores_context
from evaluation.scores.footnotes import footnotes, marked_table
from poolhouse_core.measures import Measure
from poolhouse_core.report import counted, some_of
from poolhouse_core.statistics.correlation import kendall_tau
from poolhouse_core.tables import Table


class Move(NamedTuple):
    run: str
    team: str
    before: float
    after: float
    change: float
    rank_before: int | None
    rank_after: int | None


@dataclass(frozen=True)
class ReleaseChanges:
    before: ScoreContext
    after: ScoreContext
    measure: Measure

    @property
    def names(self) -> list[str]:
        return [str(side.release or LIVE) for side in (self.before, self.after)]

    @property
    def caveats(self) -> list[tuple[str, list[str]]]:
        sides = dict(zip(self.names, (self.before, self.after), strict=True))
        return [(name, side.caveats) for name, side in sides.items() if side.caveats]

    @cached_property
    def grades(self) -> pl.DataFrame:
        """topic, document, before, after: the lines that differ, with null for no grade."""
        old = self.before.scores.qrels.select("topic", "document", before="grade")
        new = self.after.scores.qrels.select("topic", "document", after="grade")
        both = old.join(new, ["topic", "document"], "full", coalesce=True)
        return both.filter(pl.col("before").ne_missing(pl.col("after"))).sort("topic", "document")

    @property
    def counts(self) -> dict[str, int]:
        added, removed = self.grades["before"].null_count(), self.grades["after"].null_count()
        return {"added": added, "changed": self.grades.height - added - removed, "removed": removed}

    @property
    def topics(self) -> dict[str, list[str]]:
        old, new = set(self.before.scores.topics), set(self.after.scores.topics)
        return {
            "added": sorted(new - old, key=natural_order),
            "removed": sorted(old - new, key=natural_order),
        }

    @cached_property
    def moves(self) -> list[Move]:
        """Each run, in the later order."""
        runs, new = self.after.scores.runs, self.after.scores.summary(self.measure)
        earlier = self.before.scores
        by_run = dict(zip(earlier.runs, earlier.summary(self.measure), strict=True))
        old = np.array([by_run.get(run, np.nan) for run in runs])
        ranks = [
            [int(rank) if rank > 0 else None for rank in shared_ranks(self.measure, side)]
            for side in (old, new)
        ]
        figures = zip(runs, old.tolist(), new.tolist(), (new - old).tolist(), *ranks, strict=True)
        moves = [Move(run.name, team_name(run), *rest) for run, *rest in figures]
        return [moves[place] for place in best_first(self.measure, new, runs)]

    @property
    def tau(self) -> float:
        scored = [move for move in self.moves if move.rank_before and move.rank_after]
        return kendall_tau(
            np.array([move.before for move in scored]), np.array([move.after for move in scored])
        )

    @property
    def summary(self) -> str:
        counts, topics = self.counts, self.topics
        old, new = self.before.scores.threshold, self.after.scores.threshold
        moved = sum(move.rank_before != move.rank_after for move in self.moves)
        sentences = [
            "From {} to {}: ".format(*self.names)
            + f"{counted(counts['added'], 'grade')} added, {counts['changed']:,} changed and "
            f"{counts['removed']:,} removed.",
            *(f"Topics {how}: {some_of(keys)}." for how, keys in topics.items() if keys),
            f"The relevance threshold changed from {old} to {new}." if old != new else "",
            f"The rank changed for {moved:,} of {counted(len(self.moves), 'run')}.",
        ]
        return " ".join(filter(None, sentences))

    def table(self, of_grades: bool = False) -> Table:
        if of_grades:
            return Table(self.grades.columns, self.grades.iter_rows())
        return marked_table(Table(Move._fields, self.moves), footnotes(self.before, self.after))


def compare_releases(
    access: Access, before: Release | None, after: Release | None, measure: Measure
) -> ReleaseChanges:
    return ReleaseChanges(
        scores_context(access, before, [measure]), scores_context(access, after, [measure]), measure
    )
