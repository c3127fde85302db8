"""Each run's confidence interval, from a matrix of runs by topics."""

import numpy as np

from evaluation.measures import Measure
from evaluation.measures.hits import Floats
from evaluation.statistics import student
from evaluation.statistics.samples import ALPHA, is_geometric, sample


def confidence_intervals(
    measure: Measure, per_topic: Floats, alpha: float = ALPHA
) -> tuple[Floats, Floats]:
    """Low and high ends of each run's t interval, on the summary's scale. NaN below two topics."""
    values = sample(measure, per_topic)
    if values.shape[1] < 2:
        return np.full(len(values), np.nan), np.full(len(values), np.nan)
    mean, margin = values.mean(axis=1), student.margin(values, alpha)
    low, high = mean - margin, mean + margin
    if is_geometric(measure):
        return np.exp(low), np.exp(high)
    scale = values.shape[1] if measure.is_count else 1
    return low * scale, high * scale


def bounded_intervals(
    measure: Measure, per_topic: Floats, every_run: Floats
) -> tuple[Floats, Floats]:
    """A t interval knows nothing of a measure's bounds, which `every_run`'s scores show."""
    low, high = confidence_intervals(measure, per_topic)
    floor = -np.inf if (every_run < 0).any() else 0
    ceiling = np.inf if measure.is_count or (every_run > 1).any() else 1
    return np.maximum(low, floor), np.minimum(high, ceiling)
