"""How two runs' rankings differ. This needs no judgments."""

from collections.abc import Sequence
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from evaluation.scores.context import DocumentStart, ScoreContext
from poolhouse_core.tables import Table

PERSISTENCE = 0.9
OPENING = 140


def rank_biased_overlap(a: Sequence[int], b: Sequence[int], p: float = PERSISTENCE) -> float:
    """Extrapolated, for lists of any two lengths (Webber, Moffat and Zobel, 2010, equation 32)."""
    short, long = (a, b) if len(a) <= len(b) else (b, a)
    if not short:
        return float(not long)
    seen: set[int] = set()
    shared = at_end_of_short = 0
    total = 0.0
    for depth, document in enumerate(long, 1):
        # Neither list repeats a document, so one that is seen again is in both.
        for each in (document, *short[depth - 1 : depth]):
            shared += each in seen
            seen.add(each)
        if depth == len(short):
            at_end_of_short = shared
        unseen = at_end_of_short * max(0, depth - len(short)) / len(short)
        total += (shared + unseen) / depth * p**depth
    last = (shared - at_end_of_short) / len(long) + at_end_of_short / len(short)
    return min(1.0, (1 - p) / p * total + last * p ** len(long))


class TopicOverlap(NamedTuple):
    topic: str
    title: str
    results_a: int
    results_b: int
    in_both: int
    # The share of the longer list that is in both. This and the next are None if both are empty.
    overlap: float | None
    rank_biased_overlap: float | None


class ListedDocument(NamedTuple):
    key: str
    other_rank: int | None
    opening: DocumentStart | None


class Overlap:
    """Of the top `depth` of the runs at two places of `scores.runs`."""

    def __init__(self, scoring: ScoreContext, pair: tuple[int, int], depth: int) -> None:
        self._scoring, self._pair, self.depth = scoring, pair, depth
        self._runset = scoring.scores.runset.top(depth)
        self.a, self.b = (scoring.scores.runs[place] for place in pair)

    @cached_property
    def topics(self) -> list[TopicOverlap]:
        """The most changed first, and of those the heaviest."""
        scoring, runset = self._scoring, self._runset
        keys = [key for key in scoring.titles or runset.topics if key not in scoring.excluded]
        codes, start, rows = runset.codes(keys), 0, []
        for key, lengths in zip(keys, runset.lengths(keys).tolist(), strict=True):
            a, b = (
                codes[start + sum(lengths[:place]) :][: lengths[place]].tolist()
                for place in self._pair
            )
            start += sum(lengths)
            both, longer = len(set(a).intersection(b)), max(len(a), len(b))
            shares = (both / longer, rank_biased_overlap(a, b)) if longer else (None, None)
            rows.append(
                TopicOverlap(key, scoring.titles.get(key, ""), len(a), len(b), both, *shares)
            )

        def order(row: TopicOverlap) -> tuple[float, float]:
            same = 2 if row.rank_biased_overlap is None else round(row.rank_biased_overlap, 9)
            return same, -scoring.weights.get(row.topic, 1)

        return sorted(rows, key=order)

    @property
    def means(self) -> dict[str, float | None]:
        """Over the topics for which either run has results."""
        answered = [row for row in self.topics if row.overlap is not None]
        return {
            name: fmean(getattr(row, name) for row in answered) if answered else None
            for name in ("overlap", "rank_biased_overlap")
        }

    @property
    def changed(self) -> int:
        return sum(
            round(row.rank_biased_overlap, 9) < 1
            for row in self.topics
            if row.rank_biased_overlap is not None
        )

    @property
    def without_results(self) -> list[list[TopicOverlap]]:
        """For each of the two runs."""
        return [
            [r for r in self.topics if not r.results_a],
            [r for r in self.topics if not r.results_b],
        ]

    def rankings(self, topic: str) -> list[list[ListedDocument]]:
        runs = self._runset[topic]
        a, b = (runs.documents.gather(runs.ranking(place)).to_list() for place in self._pair)
        openings = self._scoring.openings({*a, *b}, OPENING)
        return [
            [ListedDocument(key, ranks.get(key), openings.get(key)) for key in own]
            for own, other in ((a, b), (b, a))
            for ranks in [{key: rank for rank, key in enumerate(other, 1)}]
        ]

    def table(self) -> Table:
        return Table(TopicOverlap._fields, self.topics)
