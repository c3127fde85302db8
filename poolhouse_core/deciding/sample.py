"""Drawing pairs with known probabilities, a batch at a time.

A pair's probability is in proportion to how far it can move a gap. The draw is systematic, which
spreads it evenly over the topics and over the runs that the pairs favour. A topic's difficulty
then cancels out of a gap.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from poolhouse_core.deciding.evidence import Evidence, Flags
from poolhouse_core.measures.hits import Floats, ratio

# A pair that all runs rank alike moves no gap, but each run's own score needs some of them. It
# counts for this share of its weight, and all such pairs for at most that share of the others.
RANKED_ALIKE, MOST_FOR_ALIKE = 0.2, 0.1
# The share for pairs that count only towards a topic's ideal score.
FOR_UNRANKED = 0.03


class Sample(NamedTuple):
    """All the batches so far."""

    batches: int
    # Per pair. The probability is 0 for a pair that was judged before the first batch.
    probability: Floats
    drawn: Flags

    @classmethod
    def empty(cls, evidence: Evidence) -> "Sample":
        return cls(0, np.zeros(len(evidence.topic)), np.zeros(len(evidence.topic), bool))


@dataclass(frozen=True, eq=False)
class NextBatch:
    """Labels play no part in the draw, so they may arrive or change later."""

    evidence: Evidence
    sample: Sample

    @cached_property
    def left(self) -> Flags:
        """The pairs that it could send to the assessors."""
        return (self._importance > 0) & ~self.sample.drawn & ~self.evidence.judged

    def draw(self, judgments: int, seed: int) -> Sample:
        """A pair that was judged meanwhile may be drawn too, and costs no judgment."""
        evidence, before = self.evidence, self.sample
        random = np.random.default_rng([seed, before.batches])
        probability = self.probability(judgments)
        chance = ratio(probability - before.probability, 1 - before.probability) * ~before.drawn
        topics, runs = len(evidence.shares), len(evidence.weights)
        # Topics and runs come in a random order, so that no pattern in them matches the step.
        favoured = random.random((topics, runs))[evidence.topic, evidence.weights.argmax(axis=0)]
        topic = random.permutation(topics)[evidence.topic]
        order = np.lexsort(
            (random.random(len(topic)), favoured, topic, ~evidence.ranked, ~self.left)
        )
        steps = np.floor(np.cumsum(np.append(random.random(), chance[order])))
        drawn = before.drawn.copy()
        drawn[order] |= np.diff(steps) > 0
        return Sample(before.batches + 1, probability, drawn)

    def probability(self, judgments: int) -> Floats:
        """Per pair, that of being drawn in this batch or an earlier one."""
        before, importance = self.sample.probability, self._importance
        if judgments >= self.left.sum():
            return np.where(importance > 0, 1.0, before)
        probability = np.maximum(before, importance * np.interp(judgments, *self._scales))
        return np.where(probability > 1 - 1e-9, 1.0, probability)

    @cached_property
    def _scales(self) -> tuple[Floats, Floats]:
        """Sizes of the batch, and for each the probability per unit of importance that gives it.

        The line is straight between these points: where a pair's probability starts to rise, and
        where it reaches 1.
        """
        before, importance = self.sample.probability[self.left], self._importance[self.left]
        scales = np.concatenate([before / importance, 1 / importance])
        order, slope = np.argsort(scales), ratio(importance, 1 - before)
        slopes = np.cumsum(np.concatenate([slope, -slope])[order])[:-1]
        sizes = np.append(0, np.cumsum(np.maximum(slopes, 0) * np.diff(scales[order])))
        return sizes, scales[order]

    @cached_property
    def _importance(self) -> Floats:
        evidence, weights = self.evidence, self.evidence.weights
        known = evidence.judged & (self.sample.probability == 0)
        share = evidence.shares[evidence.topic] * ~known
        moves = share * np.ptp(weights, axis=0)
        alike = np.maximum(RANKED_ALIKE * share * weights.max(axis=0) - moves, 0)
        unranked, total = share * ~evidence.ranked, moves.sum() or 1
        alike *= min(1, MOST_FOR_ALIKE * total / (alike.sum() or 1))
        unranked *= FOR_UNRANKED * total / (unranked.sum() or 1)
        return np.asarray(moves + alike + unranked)
