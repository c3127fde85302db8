"""What a stratified sample lets one estimate: relevant documents, and true recall."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from assessments.judgments.official import BY_IMPORT, BY_MODEL
from campaigns.topics import natural_order
from evaluation.scores.context import ScoreContext
from evaluation.scores.gather import gather_sampled
from poolhouse_core.measures.hits import Floats, Integers, ratio
from poolhouse_core.measures.strata import Strata
from poolhouse_core.refusal import Refusal
from poolhouse_core.report import counted
from poolhouse_core.tables import Table
from pooling.models import Sample
from pooling.runs.runset import NEVER, RunSet, topic_numbers
from pooling.sampling.design import KNOWN, PAIR
from pooling.sampling.qrels import sampled_lines, sampled_qrels
from pooling.sampling.store import frame_of

CONFIDENCE = 0.95
TAIL = (1 - CONFIDENCE) / 2


@dataclass(frozen=True)
class Estimate:
    value: Floats
    low: Floats
    high: Floats


def estimate_total(size: Integers, judged: Integers, found: Integers) -> Estimate:
    """The number of relevant documents. The last axis holds the strata; one unjudged gives NaN.

    A normal interval has no width where a sparse stratum showed nothing relevant. This is the
    gamma interval of Fay and Feuer (1997), for the documents not judged. Its upper end allows for
    one more relevant document in the stratum where that would count most.
    """
    size, judged, found = np.broadcast_arrays(size, judged, found)
    unseen = size - judged
    # What one judged document stands for besides itself.
    others = ratio(unseen, judged)
    seen, mean = found.sum(axis=-1), (found * others).sum(axis=-1)
    unsampled, estimated = (
        (unseen * (judged == 0)).sum(axis=-1),
        (unseen * (judged > 0)).sum(axis=-1),
    )
    low, high = _limits(found, judged, others)
    # Where most are relevant, it is the other kind that a sample may have missed.
    fewest, most = _limits(judged - found, judged, others)
    dense = mean > estimated / 2
    low, high = np.where(dense, estimated - most, low), np.where(dense, estimated - fewest, high)
    return Estimate(
        np.where(unsampled > 0, np.nan, seen + mean),
        seen + np.maximum(low, 0),
        seen + np.minimum(high, estimated) + unsampled,
    )


def estimate_share(size: Integers, judged: Integers, found: Integers, part: Integers) -> Estimate:
    """The share of the total that some of those found stand for, such as those a run returned."""
    inside, outside = (estimate_total(size, judged, each) for each in (part, found - part))
    total = inside.value + outside.value
    value = np.where(total > 0, ratio(inside.value, total), np.nan)
    return Estimate(value, _least_share(inside, outside), 1 - _least_share(outside, inside))


def _limits(found: Integers, judged: Integers, others: Floats) -> tuple[Floats, Floats]:
    """Of the unjudged documents of a kind, from how many of it were found."""
    # One more than were seen, so that a stratum all of one kind still has a variance.
    rest = ratio(judged - found + 1, judged)
    mean = (found * others).sum(axis=-1)
    variance = (found * rest * others * (others + 1)).sum(axis=-1)
    step = others.max(axis=-1, initial=0)
    high = _gamma_quantile(1 - TAIL, mean + step, variance + step * (step + 1))
    return np.floor(_gamma_quantile(TAIL, mean, variance)), np.ceil(high)


def _gamma_quantile(share: float, mean: Floats, variance: Floats) -> Floats:
    from scipy.special import gammaincinv

    shape, scale = ratio(mean**2, np.asarray(variance)), ratio(variance, np.asarray(mean))
    return np.where(shape > 0, gammaincinv(shape, share) * scale, mean)


def _least_share(top: Estimate, bottom: Estimate) -> Floats:
    """The lower bound of top / (top + bottom): Fieller's, with each variance taken from a limit."""
    product = top.value * bottom.value
    a = bottom.high * (2 * bottom.value - bottom.high)
    c = top.low * (2 * top.value - top.low)
    scale = product + np.sqrt(np.maximum(product**2 - a * c, 0))
    return ratio(c, np.asarray(c + scale))


class TopicEstimate(NamedTuple):
    topic: str
    pooled: int
    judged: int
    found: int
    # None until every stratum has a judgment.
    relevant: float | None
    low: int
    high: int

    @property
    def share_found(self) -> tuple[float, float, float] | None:
        """The recall of the sample itself, and its interval."""
        if not self.relevant:
            return None
        return self.found / self.relevant, self.found / self.high, self.found / self.low


class RunRecall(NamedTuple):
    run: str
    among_found: float
    recall: float
    low: float
    high: float


class Estimates:
    def __init__(self, sampled: pl.DataFrame, threshold: int) -> None:
        self._topics = sorted(sampled["topic"].unique(), key=natural_order)
        self._threshold, self._relevant = threshold, sampled.filter(pl.col("grade") >= threshold)
        self._shape = len(self._topics), int(sampled["stratum"].to_numpy().max(initial=0)) + 1
        lines = sampled, sampled.filter(pl.col("grade") >= 0), self._relevant
        # Size, judged and found, by topic and stratum.
        self._counts = np.array([self._tally(each) for each in lines])
        self._by_topic = estimate_total(*self._counts)
        self._ready = ~np.isnan(self._by_topic.value)

    @cached_property
    def topics(self) -> list[TopicEstimate]:
        estimate = self._by_topic
        return list(
            map(
                TopicEstimate,
                self._topics,
                *self._counts.sum(axis=2).tolist(),
                [None if np.isnan(value) else value for value in estimate.value.tolist()],
                estimate.low.astype(int).tolist(),
                estimate.high.astype(int).tolist(),
            )
        )

    @property
    def ready(self) -> int:
        """How many topics have an estimate. The figures for all topics cover only these."""
        return int(self._ready.sum())

    @cached_property
    def total(self) -> TopicEstimate:
        counts = self._counts[:, self._ready].reshape(3, -1)
        pooled, judged, found = counts.sum(axis=1).tolist()
        estimate = estimate_total(*counts)
        value = float(estimate.value) if self.ready else None
        return TopicEstimate(
            "all", pooled, judged, found, value, int(estimate.low), int(estimate.high)
        )

    def recalls(self, runset: RunSet, names: list[str], cutoff: int) -> list[RunRecall]:
        """Over all topics together, best first. An unranked set counts whole."""
        if not (self.total.found and names):
            return []
        rankings = gather_sampled(runset, self._relevant, self._topics, self._threshold)
        topic, run = np.divmod(rankings.ranking, len(runset))
        within = (rankings.rank <= cutoff) | ~runset.ranked[run]
        tally = np.zeros((len(runset), *self._shape), np.int64)
        np.add.at(tally, (run, topic, Strata.of(rankings).of_listed), within)
        returned = tally[:, self._ready].reshape(len(runset), -1)
        size, judged, found = self._counts[:, self._ready].reshape(3, -1)
        share = estimate_share(size, judged, found, returned)
        columns = returned.sum(axis=1) / self.total.found, share.value, share.low, share.high
        rows = map(RunRecall, names, *(column.tolist() for column in columns))
        return sorted(rows, key=lambda row: (-row.recall, row.run))

    def table(self) -> Table:
        shares = "share_found", "share_found_low", "share_found_high"
        rows = ([*row, *(row.share_found or [None] * 3)] for row in [*self.topics, self.total])
        return Table([*TopicEstimate._fields, *shares], rows)

    def _tally(self, lines: pl.DataFrame) -> Integers:
        counts = np.zeros(self._shape, np.int64)
        cells = topic_numbers(lines, self._topics).to_numpy(), lines["stratum"].to_numpy()
        np.add.at(counts, cells, 1)
        return counts


def sampled_qrels_lines(scoring: ScoreContext) -> Iterator[str]:
    """Of the topics that the leaderboard scores, so that the file gives the same estimates."""
    frame = _frame(scoring).filter(pl.col("topic").is_in(scoring.scores.topics))
    return sampled_lines(sampled_qrels(frame, scoring.scores.qrels))


def estimates_of(scoring: ScoreContext) -> Estimates:
    frame = _frame(scoring).filter(~pl.col("topic").is_in(list(scoring.excluded)))
    return Estimates(sampled_qrels(frame, scoring.scores.qrels), scoring.scores.threshold)


def recall_table(scoring: ScoreContext, estimates: Estimates | None = None) -> Table:
    """Each run's recall at the pool's depth; where that is not known, of the whole run."""
    scores, sample = scoring.scores, _sample(scoring)
    depth = NEVER if sample.imported else sample.design.depth
    names = [run.name for run in scores.runs]
    rows = (estimates or estimates_of(scoring)).recalls(scores.runset, names, depth)
    return Table(RunRecall._fields, rows)


def bias_warning(scoring: ScoreContext) -> str:
    """Warns if unfinished strata have grades that may not be a random part of them."""
    if not (scoring.sample and scoring.provisional):
        return ""
    drawn = _frame(scoring).filter("drawn", pl.col("stratum") != KNOWN)
    graded = scoring.scores.qrels.filter(pl.col("grade") >= 0)
    unfinished = pl.col("grade").is_null().any().over("topic", "stratum")
    from_elsewhere = pl.col("basis").is_in([BY_IMPORT, BY_MODEL])
    count = drawn.join(graded, on=PAIR, how="left").filter(unfinished & from_elsewhere).height
    return bool(count) * (
        f"Imports or models gave {counted(count, 'grade')} in strata that are not yet fully "
        "judged. If they favour relevant documents, the estimates are too high until the rest of "
        "the sample is judged."
    )


def _frame(scoring: ScoreContext) -> pl.DataFrame:
    return frame_of(_sample(scoring))


def _sample(scoring: ScoreContext) -> Sample:
    if scoring.sample:
        return scoring.sample
    if scoring.release:
        raise Refusal(f"Release {scoring.release} was not made from a sample, so it has no strata.")
    raise Refusal("This campaign's pool is not a sample. Draw one with `poolhouse sample`.")
