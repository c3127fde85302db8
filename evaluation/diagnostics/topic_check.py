"""Are there enough topics?"""

from dataclasses import dataclass

import numpy as np

from evaluation.diagnostics.rescoring import SAME_ORDER, SIMILAR_ORDER, SPLITS, random_halves
from evaluation.diagnostics.soundness import TOO_EARLY, Answer, CheckInput
from poolhouse_core.measures.hits import Floats
from poolhouse_core.statistics.samples import ALPHA, is_geometric, sample, tolerance
from poolhouse_core.tables import Table

POWER = 0.8

USUAL_MINIMUM = 50
SIZES = (25, 50, 100, 200, 400)
FEWEST_TO_SPLIT = 4


def pair_spreads(values: Floats) -> Floats:
    """For every pair of runs, the standard deviation of their per-topic differences."""
    covariance = np.cov(values)
    first, second = np.triu_indices(len(values), 1)
    variance = covariance[first, first] + covariance[second, second] - 2 * covariance[first, second]
    return np.asarray(np.sqrt(np.maximum(variance, 0)))


def detectable_effect(topics: int, alpha: float = ALPHA, power: float = POWER) -> float:
    """The true difference, in standard deviations, that a paired t-test finds with this power."""
    from scipy.special import nctdtrinc, stdtrit

    critical = stdtrit(topics - 1, 1 - alpha / 2)
    return float(nctdtrinc(topics - 1, 1 - power, critical) / np.sqrt(topics))


@dataclass(frozen=True)
class Detectable:
    """Differences for a pair of runs that varies as the median pair does, and as a noisy one."""

    topics: int
    typical: float
    noisy: float


class TopicCheck:
    splits = SPLITS

    def __init__(self, check_input: CheckInput) -> None:
        self.check_input = check_input
        values = sample(check_input.measure, check_input.per_topic)
        self.count = values.shape[1]
        self.too_few = self.count < USUAL_MINIMUM
        # A geometric mean's differences are ratios.
        self.is_relative = is_geometric(check_input.measure)
        self.rows: list[Detectable] = []
        self.halves: dict[str, float] = {}
        spreads = pair_spreads(values) if min(values.shape) >= 2 else np.empty(0)
        # Copies of one run would make the detectable difference look too small.
        spreads = spreads[spreads**2 > tolerance(values)]
        if len(spreads):
            quantiles = np.quantile(spreads, [0.5, 0.95])
            for topics in sorted({*SIZES, self.count}):
                gaps = quantiles * detectable_effect(topics)
                self.rows.append(Detectable(topics, *np.expm1(gaps) if self.is_relative else gaps))
        if self.count >= FEWEST_TO_SPLIT and len(taus := random_halves(values)):
            low, high = np.quantile(taus, [0.05, 0.95])
            self.halves = {"topics": self.count // 2, "mean": taus.mean(), "low": low, "high": high}

    @property
    def here(self) -> Detectable | None:
        return next((row for row in self.rows if row.topics == self.count), None)

    @property
    def answer(self) -> Answer:
        if not self.halves:
            return TOO_EARLY
        tau = round(self.halves["mean"], 2)
        if tau >= SAME_ORDER:
            yes = Answer("yes", "Yes: other topics like these would give much the same order.")
            return self.check_input.if_supported(yes)
        if tau >= SIMILAR_ORDER:
            mostly = Answer("mostly", "For the broad order, yes. Close runs could swap places.")
            return self.check_input.if_supported(mostly)
        return Answer("no", "Only for large differences: other topics could reorder many runs.")

    def table(self) -> Table:
        return Table(
            ["topics", "detectable_for_typical_pair", "detectable_for_noisy_pair"],
            ((row.topics, row.typical, row.noisy) for row in self.rows),
        )
