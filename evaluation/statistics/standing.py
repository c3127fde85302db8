"""What a leaderboard says of its own certainty. Both take a matrix of runs by topics."""

import numpy as np
from numpy.typing import NDArray

from evaluation.measures import Measure
from evaluation.measures.hits import Floats
from evaluation.statistics import student
from evaluation.statistics.corrections import holm
from evaluation.statistics.samples import ALPHA, differences, is_geometric, sample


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


def p_against_best(measure: Measure, per_topic: Floats, scores: Floats) -> Floats:
    """Holm-adjusted p-values of paired t-tests between the best run and each other.

    Runs whose score is NaN take no part and get NaN. The best gets 1.
    """
    p_values = np.full(len(scores), np.nan)
    scored = np.flatnonzero(~np.isnan(scores))
    p_values[scored] = 1.0
    values = sample(measure, per_topic[scored])
    if min(values.shape) >= 2:
        best = np.argmax(scores[scored] if measure.higher_is_better else -scores[scored])
        gaps = differences(values[best], np.delete(values, best, axis=0))
        p_values[np.delete(scored, best)] = holm(student.p_value(gaps))
    return p_values


def tied_with_best(
    measure: Measure, per_topic: Floats, scores: Floats, alpha: float = ALPHA
) -> NDArray[np.bool_]:
    """Per run, whether it is the best or cannot be told apart from it."""
    return p_against_best(measure, per_topic, scores) > alpha
