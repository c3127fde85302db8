"""From estimates to a verdict on each two runs, and the advice on how much more to judge."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from poolhouse_core.deciding.estimator import Estimate, Estimator, critical_value
from poolhouse_core.deciding.evidence import Evidence
from poolhouse_core.deciding.sample import NextBatch, Sample
from poolhouse_core.measures.hits import Floats, ratio
from poolhouse_core.statistics.comparison import Verdict
from poolhouse_core.statistics.samples import ALPHA

# Of the better run's score: the least gap that Spärck Jones (1974) calls noticeable.
WORTH_HAVING = 0.05
LEAST_BATCH, USUAL_JUDGMENTS = 20, 100


@dataclass(frozen=True, kw_only=True)
class Gap:
    """Run a's score less run b's."""

    a: int
    b: int
    estimate: Estimate
    # A smaller gap is not worth having.
    margin: float
    verdict: Verdict
    # About how many judgments a further batch needs; 0 if one would not help.
    more: int


@dataclass(frozen=True)
class Result:
    scores: list[Estimate]
    gaps: list[Gap]
    # How many batches it rests on.
    batches: int

    @property
    def more(self) -> int:
        return max(gap.more for gap in self.gaps)


def alpha_after(batches: int, gaps: int) -> float:
    """5% for the first batch, then less. Its halves add up to 5% over any number of batches.

    So the chance of ever naming the worse run stays below 5%, whenever the organizer stops.
    """
    look = max(batches, 1)
    return 2 * ALPHA / (look * (look + 1)) / gaps


def conclude(evidence: Evidence, samples: Sequence[Sample], *, other_topics: bool) -> Result:
    """From the sample as it was after each batch.

    With `other_topics`, a run is better only if it would be on other topics too.
    """
    results, samples = [], samples or [Sample.empty(evidence)]
    # Until most of a new batch is judged, the earlier ones say more without it.
    for sample in reversed(samples):
        results.append(_conclude(evidence, sample, other_topics))
        if evidence.judged[sample.drawn].all():
            break
    best, left = min(results, key=_width), int(NextBatch(evidence, samples[-1]).left.sum())
    return replace(best, gaps=[replace(gap, more=min(gap.more, left)) for gap in best.gaps])


def _width(result: Result) -> float:
    return sum(
        gap.estimate.these_topics.high - gap.estimate.these_topics.low for gap in result.gaps
    )


def _conclude(evidence: Evidence, sample: Sample, other_topics: bool) -> Result:
    estimator, batches = Estimator(evidence, sample), sample.batches
    scores = [estimator.estimate(run, alpha_after(batches, 1)) for run in evidence.weights]
    couples = list(combinations(range(len(scores)), 2))
    gaps = []
    for a, b in couples:
        weights = evidence.weights[a] - evidence.weights[b]
        estimate = estimator.estimate(weights, alpha_after(batches, len(couples)))
        margin = WORTH_HAVING * max(abs(scores[a].value), abs(scores[b].value))
        topic_error = estimate.topic_error if other_topics else 0
        verdict, more = _verdict(estimate, margin, other_topics), 0
        if verdict == "needs_judging":
            # The sampling error at which the present estimate would give one verdict or the other.
            size = abs(estimate.value)
            target = max(max(size**2 - topic_error**2, 0) ** 0.5, max(margin, topic_error) - size)
            alpha = alpha_after(batches + 1, len(couples))
            more = _judgments_needed(estimator, weights, target, alpha)
        gaps.append(Gap(a=a, b=b, estimate=estimate, margin=margin, verdict=verdict, more=more))
    return Result(scores, gaps, batches)


def _verdict(estimate: Estimate, margin: float, other_topics: bool) -> Verdict:
    here = estimate.these_topics
    interval = (estimate.other_topics if other_topics else None) or here
    if min(interval.low, here.low) > 0:
        return "a_better"
    if max(interval.high, here.high) < 0:
        return "b_better"
    if other_topics:
        # No judging could show a gap that is smaller than the error from the choice of topics.
        margin = max(margin, estimate.topic_error)
    if here.low == here.high or max(-here.low, here.high) <= margin:
        return "no_difference"
    return "needs_judging"


def _judgments_needed(estimator: Estimator, weights: Floats, target: float, alpha: float) -> int:
    batch = NextBatch(estimator.evidence, estimator.sample)
    left, drawn = int(batch.left.sum()), int(estimator.drawn.sum())
    if not drawn:
        return min(USUAL_JUDGMENTS, left)
    squares = estimator.scaled(weights) ** 2 * (batch.left | estimator.drawn)
    # Each batch makes later intervals wider, so none should be small.
    more = max(LEAST_BATCH, drawn // 2)
    while more < left:
        probability = batch.probability(more)
        variance = estimator.error_variance * squares @ ratio(1 - probability, probability)
        if critical_value(alpha, drawn + more) * math.sqrt(variance) <= target:
            break
        more = math.ceil(more * 1.2)
    # An estimate near 0 asks for everything, yet a moderate batch may well move it.
    return min(math.ceil(more / 10) * 10, max(2 * drawn, USUAL_JUDGMENTS), left)
