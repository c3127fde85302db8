"""Topics as a sample: the values that tests work on, Student's t, and each run's interval."""

import numpy as np

from poolhouse_core.measures import Measure
from poolhouse_core.measures.hits import Floats
from poolhouse_core.measures.measure import GEOMETRIC_FLOOR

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
    """first - second, and exactly 0 where they differ only by rounding."""
    gaps = first - second
    return np.where(np.abs(gaps) <= tolerance(first), 0.0, gaps)


def compared_means(measure: Measure, per_topic: Floats) -> Floats:
    """One score per run. A count is compared by its mean per topic."""
    return per_topic.mean(axis=1) if measure.is_count else measure.summarize(per_topic)


def standard_error(rows: Floats) -> Floats:
    return np.asarray(rows.std(axis=-1, ddof=1) / np.sqrt(rows.shape[-1]))


def margin_of_error(rows: Floats, alpha: float) -> Floats:
    """Half the width of the confidence interval of each row's mean."""
    # scipy.stats would take a second to import.
    from scipy.special import stdtrit

    return np.asarray(stdtrit(rows.shape[-1] - 1, 1 - alpha / 2) * standard_error(rows))


def t_p_value(rows: Floats) -> Floats:
    """Two-sided, against a mean of 0. A row of zeros gives 1."""
    from scipy.special import stdtr

    mean = np.abs(rows.mean(axis=-1))
    with np.errstate(divide="ignore", invalid="ignore"):
        t = np.where(mean == 0, 0.0, mean / standard_error(rows))
    return np.asarray(2 * stdtr(rows.shape[-1] - 1, -t))


def confidence_intervals(
    measure: Measure, per_topic: Floats, alpha: float = ALPHA
) -> tuple[Floats, Floats]:
    """Low and high ends of each run's t interval, on the summary's scale. NaN below two topics."""
    values = sample(measure, per_topic)
    if values.shape[1] < 2:
        return np.full(len(values), np.nan), np.full(len(values), np.nan)
    mean, margin = values.mean(axis=1), margin_of_error(values, alpha)
    low, high = mean - margin, mean + margin
    if is_geometric(measure):
        return np.exp(low), np.exp(high)
    scale = values.shape[1] if measure.is_count else 1
    return low * scale, high * scale


def bounded_intervals(
    measure: Measure, per_topic: Floats, every_run: Floats
) -> tuple[Floats, Floats]:
    """The t intervals, clipped to the measure's range as inferred from `every_run`."""
    low, high = confidence_intervals(measure, per_topic)
    floor = -np.inf if (every_run < 0).any() else 0
    ceiling = np.inf if measure.is_count or (every_run > 1).any() else 1
    return np.maximum(low, floor), np.minimum(high, ceiling)
