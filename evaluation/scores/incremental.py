"""Per-topic scores of fixed runs under changing qrels. Only what a change touches is redone."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple
from uuid import UUID

import numpy as np
import polars as pl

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


class ScoreCache:
    def __init__(self, runset: RunSet, threshold: int, collection_size: int | None) -> None:
        self.runset, self.threshold, self.collection_size = runset, threshold, collection_size
        self._grades: dict[str, Codes] = {}
        # By a measure's meaning and input, then by topic: one value per run.
        self._scores: dict[tuple[Hashable, _Input], dict[str, Floats]] = {}

    def invalidate(self, changes: pl.DataFrame) -> None:
        """Forget what rests on these lines: topic, document, grade and `before`."""
        topics = set(changes["topic"].unique())
        # Most judgments say "not relevant", which moves few measures.
        positive = changes.filter((pl.col("grade") > 0) | (pl.col("before") > 0))
        moved = set(positive["topic"].unique())
        for (_, reads), columns in self._scores.items():
            for topic in topics if reads.every_grade else moved:
                columns.pop(topic, None)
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
        columns = {}
        # Each group is scored from one gathering of the rankings.
        groups: dict[tuple[_Input, bool], list[Measure]] = defaultdict(list)
        for measure in dict.fromkeys(measures):
            if sample and measure.is_estimate:
                reads = _Input(True, sample.frame_blob)
            else:
                reads = _Input(measure.reads_every_grade, None)
            columns[measure] = self._scores.setdefault((measure.meaning, reads), {})
            groups[reads, _depth(measure) is None].append(measure)
        wanted, unavailable = set(topics), {}
        for (reads, _), group in groups.items():
            due = {measure: wanted - columns[measure].keys() for measure in group}
            if not (stale := sorted(set().union(*due.values()))):
                continue
            if sample and reads.sample:
                inside = pl.col("topic").is_in(stale)
                sampled = sampled_qrels(frame_of(sample).filter(inside), qrels.filter(inside))
                rankings = gather_sampled(self.runset, sampled, stale, self.threshold)
            else:
                rankings = self._gather(qrels, stale, group)
            for measure in filter(due.get, group):
                try:
                    values = per_run_and_topic(measure, rankings, self.runset)
                    columns[measure].update(zip(stale, map(np.copy, values.T), strict=True))
                except Refusal as refusal:
                    unavailable[measure] = str(refusal)
        shape = len(topics), len(self.runset)
        per_topic = {
            measure: np.full(shape, np.nan).T
            if measure in unavailable
            else np.array([kept[topic] for topic in topics]).reshape(shape).T
            for measure, kept in columns.items()
        }
        return per_topic, unavailable

    def _gather(self, qrels: pl.DataFrame, topics: list[str], group: list[Measure]) -> Rankings:
        """No more of the rankings than these measures read."""
        runset, grades = self.runset, self.grades(qrels, topics)
        if not group[0].reads_every_grade:
            grades = [np.where(each > 0, each, UNLISTED) for each in grades]
        elif depth := max(_depth(measure) or 0 for measure in group):
            runset = runset.top(depth)
        return gather(
            runset,
            qrels.filter(pl.col("topic").is_in(topics)),
            topics,
            threshold=self.threshold,
            collection_size=self.collection_size,
            grades=grades,
        )


def _depth(measure: Measure) -> int | None:
    """The rank below which a measure that reads every grade stops, if there is one."""
    given: dict[str, Any] = dict(measure.arguments)
    stops = measure.reads_every_grade and not given.get("judged_only")
    return given.get("cutoff") if stops else None
