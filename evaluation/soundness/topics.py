"""Are there enough topics?"""

from dataclasses import dataclass

import numpy as np

from evaluation.soundness.answers import TOO_EARLY, Answer
from evaluation.soundness.subject import Subject
from evaluation.statistics.power import detectable_effect, pair_spreads
from evaluation.statistics.samples import is_geometric, sample, tolerance
from evaluation.statistics.stability import SAME_ORDER, SIMILAR_ORDER, SPLITS, random_halves
from evaluation.tables import Table

USUAL_MINIMUM = 50
SIZES = (25, 50, 100, 200, 400)
FEWEST_TO_SPLIT = 4


@dataclass(frozen=True)
class Detectable:
    """Differences for a pair of runs that varies as the median pair does, and as a noisy one."""

    topics: int
    typical: float
    noisy: float


class TopicCheck:
    splits = SPLITS

    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        values = sample(subject.measure, subject.per_topic)
        self.count = values.shape[1]
        self.too_few = self.count < USUAL_MINIMUM
        # A geometric mean's differences are ratios.
        self.is_relative = is_geometric(subject.measure)
        self.rows: list[Detectable] = []
        self.halves: dict[str, float] = {}
        spreads = pair_spreads(values) if min(values.shape) >= 2 else np.empty(0)
        # Copies of one run would make the topics look sharper than they are.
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
            return self.subject.if_supported(yes)
        if tau >= SIMILAR_ORDER:
            mostly = Answer("mostly", "For the broad order, yes. Close runs could swap places.")
            return self.subject.if_supported(mostly)
        return Answer("no", "Only for large differences: other topics could reorder many runs.")

    def table(self) -> Table:
        return Table(
            ["topics", "detectable_for_typical_pair", "detectable_for_noisy_pair"],
            ((row.topics, row.typical, row.noisy) for row in self.rows),
        )
