"""Two runs' rankings for one topic."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from campaigns.access import May
from evaluation.gather import gather
from evaluation.measures import Measure
from evaluation.statistics.attribution import Deciding, deciding_documents
from evaluation.tables import Table
from evaluation.viewing import Opening, Viewing

OPENING = 140


@dataclass(frozen=True)
class Shown:
    """A document, with only what its reader may know."""

    key: str
    # None where the run did not return it.
    rank_a: int | None
    rank_b: int | None
    grade: int | None
    relevant: bool
    share: float | None
    # None where no text is stored.
    opening: Opening | None


class SideBySide:
    def __init__(
        self, viewing: Viewing, measure: Measure, pair: tuple[int, int], topic: str
    ) -> None:
        self._viewing, self._measure, self._topic = viewing, measure, topic
        scores = viewing.scores
        self._grade_of = scores.grades[scores.topics.index(topic)]
        self._documents = scores.runset[topic].documents
        self.rankings = [scores.runset[topic].ranking(place) for place in pair]
        self._ranks = np.zeros((2, len(self._documents)), np.int32)
        for ranks, ranking in zip(self._ranks, self.rankings, strict=True):
            ranks[ranking] = np.arange(1, len(ranking) + 1)
        self._graded = viewing.access.allows(May.READ_QRELS)

    @property
    def in_both(self) -> int:
        return int(self._ranks.all(axis=0).sum())

    @cached_property
    def deciding(self) -> list[Deciding]:
        """A document's share gives its grade away, so it goes with the qrels."""
        if not self._graded or self._measure.is_estimate:
            return []
        scores = self._viewing.scores
        qrels = gather(
            scores.runset,
            scores.qrels,
            [self._topic],
            threshold=scores.threshold,
            collection_size=scores.collection_size,
            grades=[self._grade_of],
        )
        first, second = self.rankings
        return deciding_documents(self._measure, first, second, self._grade_of, qrels)

    def shown(self, codes: Iterable[int], with_text: bool = True) -> list[Shown]:
        codes = [int(code) for code in codes]
        keys = [self._documents[code] for code in codes]
        openings = self._viewing.openings(set(keys), OPENING) if with_text else {}
        shares = {each.code: each.share for each in self.deciding}
        rows = []
        for code, key in zip(codes, keys, strict=True):
            rank_a, rank_b = (rank or None for rank in self._ranks[:, code].tolist())
            listed = int(self._grade_of[code])
            grade = listed if self._graded and listed >= 0 else None
            relevant = grade is not None and grade >= self._viewing.scores.threshold
            rows.append(
                Shown(key, rank_a, rank_b, grade, relevant, shares.get(code), openings.get(key))
            )
        return rows

    def table(self) -> Table:
        codes = dict.fromkeys(np.concatenate(self.rankings).tolist())
        columns = ["document", "rank_a", "rank_b"]
        if self._graded:
            columns += ["grade"] if self._measure.is_estimate else ["grade", "share_of_difference"]
        rows = (
            (each.key, each.rank_a, each.rank_b, each.grade, each.share or 0.0)[: len(columns)]
            for each in self.shown(codes, with_text=False)
        )
        return Table(columns, rows)
