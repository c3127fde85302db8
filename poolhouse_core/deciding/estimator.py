"""The difference estimator: the sum of the predictions, corrected by their errors in the sample.

Each error counts for as many pairs as it stands for, so poor predictions widen the interval
and do not move it.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from poolhouse_core.deciding.evidence import Evidence
from poolhouse_core.deciding.ideal import topic_factors
from poolhouse_core.deciding.prediction import predicted_gains
from poolhouse_core.deciding.sample import Sample
from poolhouse_core.measures.hits import Floats, ratio


class Interval(NamedTuple):
    low: float
    high: float


@dataclass(frozen=True, kw_only=True)
class Estimate:
    """Of a run's mean score, or of the gap between two."""

    value: float
    these_topics: Interval
    # For all topics like these. None with a single topic.
    other_topics: Interval | None
    # Half the width that `other_topics` would still have with everything judged.
    topic_error: float


class Estimator:
    def __init__(self, evidence: Evidence, sample: Sample) -> None:
        self.evidence, self.sample = evidence, sample
        self.judged, self.drawn, self.probability = (
            evidence.judged,
            sample.drawn,
            sample.probability,
        )
        self.predicted = predicted_gains(evidence)
        self.factors = topic_factors(evidence)
        self.error = np.where(self.judged & self.drawn, evidence.gain - self.predicted, 0)
        # A sample that shows no large error may well have missed three: the rule of three.
        squares = np.hypot((self.error**2).sum(), 3 * np.ptp(evidence.levels) ** 2)
        self.answers = int((self.judged & self.drawn).sum())
        self.error_variance = float(squares / (self.answers + 1))

    def estimate(self, weights: Floats, alpha: float) -> Estimate:
        """Of the mean over topics of the sum of `weights` times gains."""
        evidence, factors = self.evidence, self.factors
        stands_for = self._stands_for(weights)
        filled = np.where(self.judged, evidence.gain, self.predicted)
        sums = evidence.by_topic(weights * (filled + stands_for * self.error))
        value = float(evidence.shares @ (sums * factors.expected))

        scaled = self.scaled(weights)
        inflation = scaled**2 * stands_for * (1 + stands_for)
        # As if pairs were drawn independently, which overstates it a little. The second form is
        # steadier, and sees the pairs that were not drawn.
        variance = max(
            inflation @ self.error**2, inflation @ self.probability * self.error_variance
        )
        # Each topic's ideal is taken to lie anywhere in its range.
        doubts = evidence.by_topic(weights * filled) * (factors.high - factors.least)
        variance += ((evidence.shares * doubts) ** 2).sum() / 12
        sampling_error = critical_value(alpha, self.answers - 1) * float(np.sqrt(variance))

        # Nothing is assumed of a pair that was skipped, is waiting, or could not be drawn.
        missing = ~self.judged * np.where(self.drawn, 1 + stands_for, self.probability == 0)
        down, up = self._extremes(scaled * missing, self.predicted)
        # All the ideals may also err in one direction.
        means = [evidence.shares @ (sums * factor) for factor in factors[:3]]
        low, high = float(min(means) + down.sum()), float(max(means) + up.sum())

        possible = self._possible(weights)
        other_topics, topic_error = None, 0.0
        if (count := 1 / (evidence.shares**2).sum()) > 1 + 1e-9:
            # The topics' estimates vary both with the topic and with the draw.
            deviations = evidence.shares * (sums * factors.expected - value)
            total = max((deviations**2).sum() * count / (count - 1), variance)
            critical = critical_value(alpha, count - 1)
            both = max(critical * float(np.sqrt(total)), sampling_error)
            other_topics = _within(low - both, high + both, self._conceivable())
            topic_error = critical * float(np.sqrt(total - variance))
        return Estimate(
            value=_rounded(np.clip(value, *possible)),
            these_topics=_within(low - sampling_error, high + sampling_error, possible),
            other_topics=other_topics,
            topic_error=topic_error,
        )

    def scaled(self, weights: Floats) -> Floats:
        """Per pair, what a gain of 1 adds to the mean over topics."""
        return weights * (self.evidence.shares * self.factors.expected)[self.evidence.topic]

    def _stands_for(self, weights: Floats) -> Floats:
        """Per pair, how many unjudged pairs it stands for if it is drawn.

        Pairs judged outside the sample need no standing for. They are taken to be like the others
        of their topic that favour the same run.
        """
        if self.judged[weights != 0].all():
            return np.zeros(len(weights))
        group = 2 * self.evidence.topic + (weights > 0)
        undrawn = np.abs(weights) * ((self.probability > 0) & ~self.drawn)
        done = ratio(np.bincount(group, undrawn * self.judged), np.bincount(group, undrawn))
        return ratio(1 - self.probability, self.probability) * (1 - done[group])

    def _extremes(self, weights: Floats, gains: Floats | float) -> tuple[Floats, Floats]:
        """Per pair, how far its term could fall and rise from these gains."""
        ends = [weights * (level - gains) for level in self.evidence.levels[[0, -1]]]
        return np.minimum(*ends), np.maximum(*ends)

    def _possible(self, weights: Floats) -> Interval:
        """Whatever the unjudged pairs' grades. With all judged, this is the exact value."""
        evidence = self.evidence
        known = weights * np.nan_to_num(evidence.gain)
        ends = np.array(
            [
                evidence.by_topic(known + change) * factor
                for change in self._extremes(weights * ~self.judged, 0)
                for factor in (self.factors.least, self.factors.most)
            ]
        )
        if evidence.weighting.of_ideal is not None and evidence.levels[0] == 0:
            ends = np.clip(ends, -1, 1)
        return Interval(evidence.shares @ ends.min(axis=0), evidence.shares @ ends.max(axis=0))

    def _conceivable(self) -> Interval:
        """On any topics."""
        weighting, most = self.evidence.weighting, np.ptp(self.evidence.levels)
        if weighting.of_ideal is not None and self.evidence.levels[0] == 0:
            return Interval(-1, 1)
        return Interval(-most * weighting.of_ranks.sum(), most * weighting.of_ranks.sum())


def _within(low: float, high: float, limits: Interval) -> Interval:
    return Interval(*map(_rounded, np.clip([low, high], *limits)))


def _rounded(value: float) -> float:
    """So that equal scores, added in another order, give a gap of 0."""
    return round(float(value), 12) + 0.0


def critical_value(alpha: float, freedom: float) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(max(freedom, 1), 1 - alpha / 2))
