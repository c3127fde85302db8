"""Topics as a sample: the values that tests and intervals work on."""

import numpy as np

from evaluation.measures import Measure
from evaluation.measures.hits import Floats
from evaluation.measures.measure import GEOMETRIC_FLOOR

ALPHA = 0.05
# Scores that are equal on paper can differ by rounding: 0.1 + 0.2 against 0.3.
ROUNDING = 1e-11


def is_geometric(measure: Measure) -> bool:
    return measure.family.summary == "geometric mean"


def sample(measure: Measure, per_topic: Floats) -> Floats:
    """Runs by the topics that count. A geometric mean is the plain mean of logarithms."""
    values = per_topic[:, ~np.isnan(per_topic).any(axis=0)]
    return np.log(np.maximum(values, GEOMETRIC_FLOOR)) if is_geometric(measure) else values


def tolerance(values: Floats) -> float:
    return ROUNDING * max(1.0, float(np.abs(values).max(initial=0)))


def differences(first: Floats, second: Floats) -> Floats:
    """first - second, and exactly 0 where only rounding parts them."""
    gaps = first - second
    return np.where(np.abs(gaps) <= tolerance(first), 0.0, gaps)


def compared_means(measure: Measure, per_topic: Floats) -> Floats:
    """One score a run. A count is compared by its mean per topic."""
    return per_topic.mean(axis=1) if measure.is_count else measure.summarize(per_topic)
