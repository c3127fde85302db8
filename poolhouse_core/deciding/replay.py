"""Deciding with existing qrels in place of the assessors."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl

from poolhouse_core.deciding.evidence import Evidence
from poolhouse_core.deciding.sample import NextBatch, Sample
from poolhouse_core.deciding.verdicts import Result, conclude
from poolhouse_core.deciding.weights import Weighting
from poolhouse_core.measures.hits import Floats


@dataclass(frozen=True, eq=False)
class Replay:
    # With nothing judged.
    evidence: Evidence
    # Per pair, the gain that an assessor would give.
    answers: Floats

    @classmethod
    def of(
        cls,
        weighting: Weighting,
        runs: Sequence[pl.DataFrame],
        qrels: pl.DataFrame,
        labels: pl.DataFrame | None = None,
    ) -> Self:
        """The qrels give the topics, the scale and the pool. A pair not in them gains nothing."""
        topics = dict.fromkeys(qrels["topic"].unique(), 1.0)
        evidence = Evidence.of(weighting, runs, topics, qrels["grade"].unique().to_list(), qrels)
        if labels is not None:
            evidence = evidence.with_labels(labels)
        return cls(evidence, np.nan_to_num(evidence.with_grades(qrels).gain))

    def draw(self, judgments: int, seed: int, before: Sample | None = None) -> Sample:
        before = before or Sample.empty(self.evidence)
        return NextBatch(self._judged(before), before).draw(judgments, seed)

    def judge(self, sample: Sample, *, other_topics: bool = False) -> Result:
        return conclude(self._judged(sample), [sample], other_topics=other_topics)

    def _judged(self, sample: Sample) -> Evidence:
        return replace(self.evidence, gain=np.where(sample.drawn, self.answers, np.nan))
