"""A measure as a weighted sum of gains, which is what a sample can estimate."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from poolhouse_core.measures import Measure
from poolhouse_core.measures.families import browsing, cutoffs, dcg
from poolhouse_core.measures.gains import Gains
from poolhouse_core.measures.hits import Floats, Integers, Values
from poolhouse_core.refusal import Refusal

USUAL_MEASURE = "DCG@10"
MAX_DEPTH = 1000
# RBP has no last rank. It is cut where all later ranks together weigh less than this.
NEGLIGIBLE = 1e-6


@dataclass(frozen=True, eq=False)
class Weighting:
    """A topic's score is the sum of each rank's weight times the gain of the document there."""

    of_ranks: Floats
    gain: Callable[[Integers], Values]
    # If there are any, the score is divided by the sum of these times the topic's best gains.
    of_ideal: Floats | None = None

    @property
    def depth(self) -> int:
        return len(self.of_ranks)


def weighting_of(measure: Measure, threshold: int) -> Weighting:
    given: dict[str, Any] = measure.family.defaults() | dict(measure.arguments)
    family, cutoff, rel = measure.family, given.get("cutoff"), given.get("rel")

    def is_relevant(grades: Integers) -> Values:
        return (grades >= (threshold if rel is None else rel)).astype(np.float64)

    if not given.get("judged_only"):
        if family in (browsing.rank_biased_precision, browsing.trec_rank_biased_precision):
            p = given["p"]
            depth = math.ceil(math.log(NEGLIGIBLE, max(p, NEGLIGIBLE)))
            weights = (1 - p) * p ** (_ranks(measure, min(depth, cutoff or depth)) - 1)
            if rel is None:
                return Weighting(weights, Gains().of, of_ideal=np.ones(1))
            return Weighting(weights, is_relevant)
        if family is cutoffs.precision and cutoff:
            return Weighting(np.ones_like(_ranks(measure, cutoff)) / cutoff, is_relevant)
        if family in (dcg.gained, dcg.normalized) and cutoff:
            weights = 1 / np.log2(_ranks(measure, cutoff) + 1)
            gains = Gains(given["gains"], given["dcg"] == "exp-log2")
            return Weighting(weights, gains.of, weights if family is dcg.normalized else None)
    raise Refusal(
        f"A sample cannot estimate {measure}. Choose P@k, DCG@k, nDCG@k or RBP, as in DCG@10."
    )


def _ranks(measure: Measure, depth: int) -> Floats:
    if depth > MAX_DEPTH:
        raise Refusal(
            f"{measure} reads past rank {MAX_DEPTH:,}, too deep for a sample. "
            "Give it a lower cutoff."
        )
    return np.arange(1, depth + 1, dtype=np.float64)
