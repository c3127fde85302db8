"""The choices that make up a significance test, and the corrections for several comparisons."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral, Real

import numpy as np

from poolhouse_core.measures.hits import Floats
from poolhouse_core.refusal import Refusal
from poolhouse_core.statistics.samples import ALPHA

TESTS = {
    "t": "Paired t-test",
    "randomization": "Paired randomization test",
    "tukey": "Randomized Tukey HSD",
}
TRIALS = 10_000
MIN_TRIALS = 100
MAX_TRIALS = 1_000_000
MAX_SEED = 2**32 - 1


def holm(p_values: Floats) -> Floats:
    order = np.argsort(p_values, kind="stable")
    remaining = np.arange(len(order), 0, -1)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * remaining)
    return np.minimum(adjusted, 1.0)


def bonferroni(p_values: Floats) -> Floats:
    return np.minimum(p_values * len(p_values), 1.0)


CORRECTIONS: dict[str, Callable[[Floats], Floats]] = {
    "holm": holm,
    "bonferroni": bonferroni,
    "none": np.copy,
}


@dataclass(frozen=True, kw_only=True)
class Method:
    test: str = "t"
    correction: str = "holm"
    alpha: float = ALPHA
    trials: int = TRIALS
    seed: int = 0

    def __post_init__(self) -> None:
        for name, choices in ("test", TESTS), ("correction", CORRECTIONS):
            if (value := getattr(self, name)) not in list(choices):
                raise Refusal(f"There is no {name} {value!r}. Choose from {', '.join(choices)}.")
        if not isinstance(self.alpha, Real) or not 0 < float(self.alpha) <= 0.5:
            raise Refusal(
                f"alpha must be above 0 and at most 0.5, such as 0.05, not {self.alpha!r}."
            )
        for name, low, high in ("trials", MIN_TRIALS, MAX_TRIALS), ("seed", 0, MAX_SEED):
            if (
                not isinstance(value := getattr(self, name), Integral)
                or not low <= int(value) <= high
            ):
                raise Refusal(
                    f"{name} must be a whole number from {low} to {high:,}, not {value!r}."
                )

    @property
    def applied_correction(self) -> str:
        """Tukey's test allows for all the pairs by itself."""
        return "none" if self.test == "tukey" else self.correction


USUAL_METHOD = Method()
