"""Scoring the same runs again: without a team's documents, on other topics, under other labels."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from evaluation.scores.gather import gather, per_run_and_topic
from poolhouse_core.measures import Measure
from poolhouse_core.measures.hits import Floats, Hits, Integers
from poolhouse_core.statistics.correlation import kendall_tau, ranks, tau_ap
from pooling.runs.runset import NEVER, RunSet, topic_numbers

Lines = NDArray[np.bool_]

NOBODY = -1

SPLITS = 200
# The customary bounds (Voorhees, SIGIR 2001): above the first, two orders count as the same;
# below the second, they differ noticeably.
SAME_ORDER, SIMILAR_ORDER = 0.9, 0.8


class Rescorer:
    """Finds once which line of the qrels each retrieved document is. The topics stay fixed."""

    def __init__(
        self,
        runset: RunSet,
        qrels: pl.DataFrame,
        topics: Sequence[str],
        *,
        threshold: int = 1,
        collection_size: int | None = None,
    ) -> None:
        self.runset = runset
        self.qrels = qrels.filter(topic_numbers(qrels, topics).is_not_null())
        self.grade: Integers = self.qrels["grade"].to_numpy()
        self.relevant: Lines = self.grade >= threshold
        # With each line's number in place of its grade, gathering finds the lines.
        numbered = self.qrels.with_columns(grade=pl.int_range(pl.len(), dtype=pl.Int32))
        self._lines = gather(
            runset, numbered, topics, threshold=threshold, collection_size=collection_size
        )
        self.topic = self._lines.qrels_topic
        self.listed = self._lines.listed
        self._positive = self.listed.where((self.relevant | (self.grade > 0))[self.listed.value])

    @property
    def retrieved(self) -> Integers:
        """Topics by runs."""
        return self._lines.retrieved.reshape(self._lines.topic_count, len(self.runset))

    def run_of(self, hits: Hits) -> Integers:
        return hits.ranking % max(len(self.runset), 1)

    def pooled(self, depths: Integers | int) -> Hits:
        """The listed documents within each run's depth, whose value is their line.

        A run at depth 0 was not pooled, and a set is pooled whole.
        """
        reach = np.where(self.runset.ranked | (depths == 0), depths, NEVER)
        return self.listed.where(self.listed.rank <= reach[self.run_of(self.listed)])

    def best_ranks(self, depths: Integers | int) -> Integers:
        """Per line, the least depth that pools it, or NEVER."""
        pooled = self.pooled(depths)
        best = np.full(len(self.grade), NEVER, pooled.rank.dtype)
        ranks = np.where(self.runset.ranked[self.run_of(pooled)], pooled.rank, 1)
        np.minimum.at(best, pooled.value, ranks)
        return best

    def per_topic(
        self, measure: Measure, kept: Lines | None = None, grade: Integers | None = None
    ) -> Floats:
        """Runs by topics, as if the qrels held only the lines kept, with other grades if given."""
        hits = self.listed if measure.reads_every_grade or grade is not None else self._positive
        grade = self.grade if grade is None else grade
        kept = np.ones(len(grade), bool) if kept is None else kept
        hits = hits.where(kept.take(hits.value))
        rankings = replace(
            self._lines,
            ranking=hits.ranking,
            rank=hits.rank,
            grade=grade.take(hits.value),
            qrels_topic=self.topic[kept],
            qrels_grade=grade[kept],
            qrels_cache={},
        )
        return per_run_and_topic(measure, rankings, self.runset)

    def scores(self, measure: Measure, kept: Lines | None = None) -> Floats:
        return self.summarize(measure, self.per_topic(measure, kept))

    def summarize(self, measure: Measure, per_topic: Floats) -> Floats:
        """One score per run; NaN where a set has no such score."""
        defined = self.runset.ranked | measure.is_set_measure
        return np.where(defined, measure.summarize(per_topic), np.nan)


@dataclass(frozen=True)
class LeftOutRun:
    # Its place in the run set.
    run: int
    score: float
    score_without: float
    rank: int
    rank_without: int

    @property
    def change(self) -> float:
        return self.score_without - self.score

    @property
    def places_lost(self) -> int:
        return self.rank_without - self.rank


@dataclass(frozen=True)
class LeftOutTeam:
    team: Hashable
    unique_relevant: int
    # Best first. A set is missing if the measure needs an order.
    runs: list[LeftOutRun]


def leave_one_team_out(
    rescorer: Rescorer, measure: Measure, teams: Sequence[Hashable], depths: Integers | int
) -> list[LeftOutTeam]:
    """For each team, drop the relevant documents that it alone pooled and score every run again.

    `teams` has one entry per run. `depths` is the pool's depth, or one per run (0 if not pooled).
    """
    numbers = {team: number for number, team in enumerate(dict.fromkeys(teams))}
    team_of = np.array([numbers[team] for team in teams], np.int32)
    finder = _sole_finders(rescorer, team_of, depths)
    scores = rescorer.scores(measure)
    ranks = _ranks(measure, scores)
    scored = [int(run) for run in np.argsort(ranks, kind="stable") if not np.isnan(scores[run])]
    runs_of = defaultdict(list)
    for run in scored:
        runs_of[teams[run]].append(run)
    results = []
    for team, number in numbers.items():
        unique = finder == number
        without = rescorer.scores(measure, ~unique) if unique.any() else scores
        after = _ranks(measure, without)
        runs = [
            LeftOutRun(
                run, float(scores[run]), float(without[run]), int(ranks[run]), int(after[run])
            )
            for run in runs_of[team]
        ]
        results.append(LeftOutTeam(team, int(unique.sum()), runs))
    return results


def _sole_finders(rescorer: Rescorer, team_of: Integers, depths: Integers | int) -> Integers:
    """Per line, the one team that pooled it if it is relevant, or NOBODY."""
    pooled = rescorer.pooled(depths)
    teams = team_of[rescorer.run_of(pooled)]
    finder = np.full(len(rescorer.grade), NOBODY, np.int32)
    finder[pooled.value] = teams
    finder[pooled.value[finder[pooled.value] != teams]] = NOBODY
    finder[~rescorer.relevant] = NOBODY
    return finder


def _ranks(measure: Measure, scores: Floats) -> Integers:
    return ranks(scores if measure.higher_is_better else -scores)


@dataclass(frozen=True)
class OrderSimilarity:
    """How close an order of the runs is to the reference. The taus are NaN if all runs tie."""

    kendall_tau: float
    tau_ap: float
    # The most places that any run moves, and whether a run that was first is first still.
    largest_move: int
    same_winner: bool


def order_similarity(measure: Measure, reference: Floats, tested: Floats) -> OrderSimilarity:
    """Runs whose score is NaN take no part."""
    scored = ~np.isnan(reference)
    sign = 1 if measure.higher_is_better else -1
    reference, tested = sign * reference[scored], sign * tested[scored]
    before, after = ranks(reference), ranks(tested)
    return OrderSimilarity(
        kendall_tau(reference, tested),
        tau_ap(reference, tested),
        int(np.abs(before - after).max(initial=0)),
        bool(((before == 1) & (after == 1)).any()),
    )


def random_halves(values: Floats, splits: int = SPLITS, seed: int = 0) -> Floats:
    """Kendall's tau between the orders on two disjoint halves of the topics, split by split.

    A split in which one half ties every run has no tau, and is left out.
    """
    random = np.random.default_rng(seed)
    half = values.shape[1] // 2
    taus = np.empty(splits)
    for split in range(splits):
        order = random.permutation(values.shape[1])
        one, other = values[:, order[:half]], values[:, order[half : 2 * half]]
        taus[split] = kendall_tau(one.mean(axis=1), other.mean(axis=1))
    return taus[~np.isnan(taus)]


@dataclass(frozen=True)
class OtherLabels:
    pairs: int
    topics: int
    # Pairs on which the grades differ.
    differing: int
    similarity: OrderSimilarity


def under_other_labels(
    rescorer: Rescorer, measure: Measure, labels: pl.DataFrame
) -> OtherLabels | None:
    """The order under `labels` against that under the qrels, on the pairs that both grade.

    Filling gaps from the qrels would make a source look more alike the less it had graded.
    """
    theirs = rescorer.qrels.select("topic", "document").join(
        labels, on=["topic", "document"], how="left", maintain_order="left"
    )["grade"]
    grade = theirs.fill_null(-1).to_numpy()
    shared = (grade >= 0) & (rescorer.grade >= 0)
    if not shared.any():
        return None
    topics = np.unique(rescorer.topic[shared])
    reference, tested = (
        rescorer.summarize(measure, rescorer.per_topic(measure, shared, each)[:, topics])
        for each in (None, grade)
    )
    differing = int((grade != rescorer.grade)[shared].sum())
    return OtherLabels(
        int(shared.sum()), len(topics), differing, order_similarity(measure, reference, tested)
    )
