"""Topics as a sample: the values that tests work on, Student's t, and each run's interval."""

import numpy as np

from poolhouse_core.measures import Measure
from poolhouse_core.measures.hits import Floats
from poolhouse_core.measures.measure import GEOMETRIC_FLOOR

ALPHA = 0.05
# Scores that are equal on paper can differ by rounding: 0.1 + 0.2 against 0.3.
ROUNDING = 1e-11

# By topic, each above 0. None counts every topic alike.
Weights = Floats | None


def is_geometric(measure: Measure) -> bool:
    return measure.family.summary == "geometric mean"


def sample(measure: Measure, per_topic: Floats) -> Floats:
    """Runs by the topics that count. A geometric mean is the plain mean of logarithms."""
    values = per_topic[:, ~np.isnan(per_topic).any(axis=0)]
    return np.log(np.maximum(values, GEOMETRIC_FLOOR)) if is_geometric(measure) else values


def sample_weights(per_topic: Floats, weights: Weights) -> Weights:
    """Those of the topics in `sample`, with a mean of 1."""
    if weights is None:
        return None
    kept = weights[~np.isnan(per_topic).any(axis=0)]
    return kept / kept.mean() if len(kept) else kept


def effective_topics(weights: Floats) -> float:
    """Kish's effective sample size: the number of equal topics that would be as precise."""
    return float(weights.sum() ** 2 / (weights**2).sum())


def mean_of(rows: Floats, weights: Weights) -> Floats:
    return np.asarray(np.average(rows, axis=-1, weights=weights))


def tolerance(values: Floats) -> float:
    return ROUNDING * max(1.0, float(np.abs(values).max(initial=0)))


def differences(first: Floats, second: Floats) -> Floats:
    """first - second, and exactly 0 where they differ only by rounding."""
    gaps = first - second
    return np.where(np.abs(gaps) <= tolerance(first), 0.0, gaps)


def compared_means(measure: Measure, per_topic: Floats, weights: Weights = None) -> Floats:
    """One score per run. A count is compared by its mean per topic."""
    return (
        mean_of(per_topic, weights) if measure.is_count else measure.summarize(per_topic, weights)
    )


def standard_error(rows: Floats, weights: Weights = None) -> Floats:
    """Of a weighted mean, the larger of two estimates.

    The first (HC2) notices heavy topics that vary more than the rest. Alone it is too small
    whenever a few heavy topics happen to agree, so the second takes every topic to vary alike.
    """
    spread = rows.std(axis=-1, ddof=1)
    if weights is None:
        return np.asarray(spread / np.sqrt(rows.shape[-1]))
    shares, residuals = weights / weights.sum(), rows - mean_of(rows, weights)[..., None]
    robust = np.sqrt(residuals**2 @ (shares**2 / np.maximum(1 - shares, ROUNDING)))
    return np.asarray(np.maximum(robust, spread / np.sqrt(effective_topics(weights))))


def _degrees_of_freedom(rows: Floats, weights: Weights) -> float:
    # Below a tenth, the quantiles of t overflow.
    return rows.shape[-1] - 1 if weights is None else max(effective_topics(weights) - 1, 0.1)


def margin_of_error(rows: Floats, alpha: float, weights: Weights = None) -> Floats:
    """Half the width of the confidence interval of each row's mean."""
    # scipy.stats would take a second to import.
    from scipy.special import stdtrit

    quantile = stdtrit(_degrees_of_freedom(rows, weights), 1 - alpha / 2)
    return np.asarray(quantile * standard_error(rows, weights))


def t_p_value(rows: Floats, weights: Weights = None) -> Floats:
    """Two-sided, against a mean of 0. A row of zeros gives 1."""
    from scipy.special import stdtr

    mean = np.abs(mean_of(rows, weights))
    with np.errstate(divide="ignore", invalid="ignore"):
        t = np.where(mean == 0, 0.0, mean / standard_error(rows, weights))
    return np.asarray(2 * stdtr(_degrees_of_freedom(rows, weights), -t))


def confidence_intervals(
    measure: Measure, per_topic: Floats, alpha: float = ALPHA, weights: Weights = None
) -> tuple[Floats, Floats]:
    """Low and high ends of each run's t interval, on the summary's scale. NaN below two topics."""
    values, weights = sample(measure, per_topic), sample_weights(per_topic, weights)
    if values.shape[1] < 2:
        return np.full(len(values), np.nan), np.full(len(values), np.nan)
    mean, margin = mean_of(values, weights), margin_of_error(values, alpha, weights)
    low, high = mean - margin, mean + margin
    if is_geometric(measure):
        with np.errstate(over="ignore"):
            return np.exp(low), np.exp(high)
    scale = values.shape[1] if measure.is_count else 1
    return low * scale, high * scale


def bounded_intervals(
    measure: Measure, per_topic: Floats, every_run: Floats, weights: Weights = None
) -> tuple[Floats, Floats]:
    """The t intervals, clipped to the measure's range as inferred from `every_run`."""
    low, high = confidence_intervals(measure, per_topic, weights=weights)
    floor = -np.inf if (every_run < 0).any() else 0
    ceiling = np.inf if measure.is_count or (every_run > 1).any() else 1
    return np.maximum(low, floor), np.minimum(high, ceiling)
