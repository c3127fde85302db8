"""What each further depth of the pool found, and what stopping there would have changed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from evaluation.diagnostics.rescoring import OrderSimilarity, Rescorer, order_similarity
from poolhouse_core.measures import Measure
from poolhouse_core.measures.hits import Integers
from pooling.runs.runset import RunSet

# Qrels made elsewhere miss a few pooled documents, if only through another way of breaking ties.
NEARLY_ALL = 0.95
STEPS = (1, 2, 3, 5, 10, 20, 30, 50, 75, 100, 150, 200, 300, 500, 750, 1000)
# A topic with more of its judged documents relevant probably has many more unfound.
DENSE = 1 / 3


@dataclass(frozen=True)
class PoolAtDepth:
    """The pool at one depth. What is new came after the depth before it in the list."""

    first: int
    depth: int
    new_judged: int
    new_relevant: int
    judged: int
    relevant: int
    similarity: OrderSimilarity

    @property
    def share_relevant(self) -> float | None:
        return self.new_relevant / self.new_judged if self.new_judged else None


def apparent_depth(rescorer: Rescorer) -> int:
    """The depth of a pool built elsewhere, estimated from where the qrels become sparse.

    It is the last rank at which a quarter of the runs still have nearly all documents judged.
    Many tracks pool only some of each team's runs.
    """
    retrieved = rescorer.retrieved
    runs, deepest = retrieved.shape[1], int(retrieved.max(initial=0))
    judged = rescorer.listed.where(rescorer.grade[rescorer.listed.value] >= 0)
    cells = rescorer.run_of(judged) * deepest + judged.rank - 1
    found = np.bincount(cells, minlength=runs * deepest).reshape(runs, deepest)
    topics_answered = (retrieved > 0).sum(axis=0)[:, None]
    covered = (found > 0) & (found >= NEARLY_ALL * topics_answered)
    ranks = np.flatnonzero(covered.sum(axis=0) * 4 >= runs)
    return int(ranks[-1]) + 1 if len(ranks) else 0


def pool_by_depth(
    runset: RunSet, firm_qrels: pl.DataFrame, topics: Sequence[str], depths: Integers
) -> tuple[Integers, Integers]:
    """How many pairs enter the pool at depth 1, 2 and so on, and how many of them are judged."""
    deepest, runs = int(depths.max()), np.flatnonzero(depths).tolist()
    counts = np.zeros((2, deepest + 1), np.int64)
    for key, grades in zip(topics, runset.grades(firm_qrels, topics), strict=True):
        best = np.maximum(runset[key].only(runs).best_ranks, 1)
        for count, pairs in zip(counts, (best, best[grades >= 0]), strict=True):
            count += np.bincount(pairs[pairs <= deepest], minlength=deepest + 1)
    return counts[0, 1:], counts[1, 1:]


def judged_depth(pooled: Integers, judged: Integers) -> int:
    """The depth before the first whose new pairs are mostly unjudged."""
    return int(np.append(2 * judged < pooled, True).argmax())


def by_depth(rescorer: Rescorer, measure: Measure, depths: Integers) -> list[PoolAtDepth]:
    """Each shallower pool of the same runs, against the order under the whole qrels."""
    best = rescorer.best_ranks(depths)
    judged = rescorer.grade >= 0
    scores = rescorer.scores(measure)
    deepest = int(depths.max())
    rows, before = [], 0
    for depth in [*(step for step in STEPS if step < deepest), deepest]:
        kept = best <= depth
        new = kept & (best > before)
        counts = (
            int((lines & kind).sum())
            for lines in (new, kept)
            for kind in (judged, rescorer.relevant)
        )
        new_judged, new_relevant, all_judged, all_relevant = counts
        order = order_similarity(measure, scores, rescorer.scores(measure, kept))
        rows.append(
            PoolAtDepth(
                before + 1, depth, new_judged, new_relevant, all_judged, all_relevant, order
            )
        )
        before = depth
    return rows


def new_relevant_by_rank(rescorer: Rescorer, depths: Integers) -> Integers:
    """How many relevant documents entered the pool at depth 1, 2, and so on."""
    best = rescorer.best_ranks(depths)[rescorer.relevant]
    deepest = int(depths.max())
    return np.bincount(best[best <= deepest], minlength=deepest + 1)[1:]


def dense_topics(rescorer: Rescorer) -> list[int]:
    """The places of the topics that probably have many relevant documents unfound."""
    judged = np.bincount(rescorer.topic, rescorer.grade >= 0)
    dense: list[int] = np.flatnonzero(
        np.bincount(rescorer.topic, rescorer.relevant) > DENSE * judged
    ).tolist()
    return dense
