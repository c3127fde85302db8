"""Per-topic scores of fixed runs under changing qrels. Only what a change touches is redone."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import compress
from typing import Any, NamedTuple
from uuid import UUID

import numpy as np
import polars as pl
from numpy.typing import NDArray

from evaluation.scores.gather import gather, gather_sampled, per_run_and_topic
from poolhouse_core.measures import Measure, Rankings
from poolhouse_core.measures.hits import Floats
from poolhouse_core.refusal import Refusal
from pooling.models import Sample
from pooling.runs.encoding import Codes
from pooling.runs.runset import UNLISTED, RunSet
from pooling.sampling.qrels import sampled_qrels
from pooling.sampling.store import frame_of

MEASURES_KEPT = 200
# Past this many changes, one join is quicker than finding each document.
FEW_CHANGES = 500


class _Input(NamedTuple):
    """What a measure's values depend on, besides the positive grades."""

    every_grade: bool
    sample: UUID | None


class _Values:
    """One measure's values, with a row for each topic and a column for each run."""

    def __init__(self, runs: int) -> None:
        self.rows = np.empty((0, runs))
        self.is_current = np.empty(0, bool)

    def grow_to(self, topics: int) -> None:
        if more := topics - len(self.is_current):
            self.rows = np.pad(self.rows, [(0, more), (0, 0)])
            self.is_current = np.pad(self.is_current, (0, more))


class ScoreCache:
    def __init__(self, runset: RunSet, threshold: int, collection_size: int | None) -> None:
        self.runset, self.threshold, self.collection_size = runset, threshold, collection_size
        self._grades: dict[str, Codes] = {}
        # By a measure's meaning and input.
        self._scores: dict[tuple[Hashable, _Input], _Values] = {}
        self._row_of: dict[str, int] = {}

    def _rows(self, topics: Iterable[str]) -> NDArray[np.intp]:
        row_of = self._row_of
        return np.array([row_of.setdefault(topic, len(row_of)) for topic in topics], np.intp)

    def invalidate(self, changes: pl.DataFrame) -> None:
        """Forget what rests on these lines: topic, document, grade and `before`."""
        topics = set(changes["topic"].unique())
        # Most judgments say "not relevant", which moves few measures.
        positive = changes.filter((pl.col("grade") > 0) | (pl.col("before") > 0))
        touched, moved = self._rows(topics), self._rows(positive["topic"].unique())
        for (_, reads), values in self._scores.items():
            values.grow_to(len(self._row_of))
            values.is_current[touched if reads.every_grade else moved] = False
        earlier = {topic: self._grades.pop(topic) for topic in topics & self._grades.keys()}
        if changes.height <= FEW_CHANGES:
            # Copies, because readers still hold the earlier arrays.
            self._grades |= {topic: grades.copy() for topic, grades in earlier.items()}
            for topic, document, grade in changes.select("topic", "document", "grade").iter_rows():
                code = self.runset[topic].documents.index_of(document)
                if topic in earlier and code is not None:
                    self._grades[topic][code] = UNLISTED if grade is None else grade

    def grades(self, qrels: pl.DataFrame, topics: Sequence[str]) -> list[Codes]:
        missing = [topic for topic in topics if topic not in self._grades]
        self._grades.update(zip(missing, self.runset.grades(qrels, missing), strict=True))
        return [self._grades[topic] for topic in topics]

    def score(
        self,
        qrels: pl.DataFrame,
        topics: Sequence[str],
        measures: Sequence[Measure],
        sample: Sample | None,
    ) -> tuple[dict[Measure, Floats], dict[Measure, str]]:
        """Runs by topics for each measure, and why any of them is all NaN."""
        if len(self._scores) > MEASURES_KEPT:
            self._scores.clear()
        kept, rows = {}, self._rows(topics)
        # Each group is scored from one gathering of the rankings.
        groups: dict[tuple[_Input, bool], list[Measure]] = defaultdict(list)
        for measure in dict.fromkeys(measures):
            if sample and measure.is_estimate:
                reads = _Input(True, sample.frame_blob)
            else:
                reads = _Input(measure.reads_every_grade, None)
            key = measure.meaning, reads
            kept[measure] = self._scores.setdefault(key, _Values(len(self.runset)))
            kept[measure].grow_to(len(self._row_of))
            groups[reads, _depth(measure) is None].append(measure)
        unavailable = {}
        for (reads, _), group in groups.items():
            due = {measure: ~kept[measure].is_current[rows] for measure in group}
            is_stale = np.logical_or.reduce(list(due.values()))
            if not (stale := list(compress(topics, is_stale.tolist()))):
                continue
            if sample and reads.sample:
                inside = pl.col("topic").is_in(stale)
                sampled = sampled_qrels(frame_of(sample).filter(inside), qrels.filter(inside))
                rankings = gather_sampled(self.runset, sampled, stale, self.threshold)
            else:
                rankings = self._gather(qrels, stale, group)
            redone = rows[is_stale]
            for measure in (each for each in group if due[each].any()):
                try:
                    kept[measure].rows[redone] = per_run_and_topic(measure, rankings, self.runset).T
                    kept[measure].is_current[redone] = True
                except Refusal as refusal:
                    unavailable[measure] = str(refusal)
        per_topic = {measure: values.rows[rows].T for measure, values in kept.items()}
        for measure in unavailable:
            per_topic[measure].fill(np.nan)
        return per_topic, unavailable

    def _gather(self, qrels: pl.DataFrame, topics: list[str], group: list[Measure]) -> Rankings:
        """No more of the rankings than these measures read."""
        depth = max(_depth(measure) or 0 for measure in group)
        return gather(
            self.runset.top(depth) if depth else self.runset,
            qrels.filter(pl.col("topic").is_in(topics)),
            topics,
            threshold=self.threshold,
            collection_size=self.collection_size,
            grades=self.grades(qrels, topics),
            positive_only=not group[0].reads_every_grade,
        )


def _depth(measure: Measure) -> int | None:
    """The rank below which a measure that reads every grade stops, if there is one."""
    given: dict[str, Any] = dict(measure.arguments)
    stops = measure.reads_every_grade and not given.get("judged_only")
    return given.get("cutoff") if stops else None
