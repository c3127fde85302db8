"""Two-sided tests of pairs of runs. Each reads runs by topics, and the pairs as two indexes.

Any `weights` have a mean of 1.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from poolhouse_core.measures.hits import Floats, Integers
from poolhouse_core.statistics.samples import (
    Weights,
    differences,
    margin_of_error,
    mean_of,
    t_p_value,
    tolerance,
)

# Numbers handled at a time, so that memory stays flat however large the job.
BLOCK = 1 << 19


class PairTests(NamedTuple):
    """Per pair, the p-value and the confidence interval of the mean difference."""

    p_value: Floats
    low: Floats
    high: Floats


def t_test(
    values: Floats, first: Integers, second: Integers, alpha: float, weights: Weights = None
) -> PairTests:
    outcome = np.empty((3, len(first)))
    for pairs in blocks(len(first), values.shape[1]):
        gaps = differences(values[first[pairs]], values[second[pairs]])
        mean, margin = mean_of(gaps, weights), margin_of_error(gaps, alpha, weights)
        outcome[:, pairs] = t_p_value(gaps, weights), mean - margin, mean + margin
    return PairTests(*outcome)


def is_exact(topics: int, trials: int) -> bool:
    """Whether the randomization test can try every arrangement. Mirror images count once."""
    return topics <= int(trials).bit_length()


def randomization_test(
    values: Floats,
    first: Integers,
    second: Integers,
    alpha: float,
    trials: int,
    seed: int,
    weights: Weights = None,
) -> PairTests:
    """Each trial swaps the two runs' scores on a random set of topics.

    A swap leaves the mean difference at least as large just when the mean differences on the
    swapped topics and on the others have 0 between them. Asking the same of any value besides 0
    gives the confidence interval. All pairs share their trials, so a pair's result does not
    depend on which other runs are compared.
    """
    topics = values.shape[1]
    if is_exact(topics, trials):
        trials = 2 ** (topics - 1)
    swapped, others = _means_of_both_sides(values, trials, seed, weights)
    # The arrangement observed is a trial, as is any that repeats it. They count for every value.
    observed = trials - swapped.shape[1]
    needed = int(alpha * trials + 1e-9) + 1 - observed
    slack = tolerance(values)
    outcome = np.empty((3, len(first)))
    outcome[1], outcome[2] = -np.inf, np.inf
    for pairs in blocks(len(first), trials):
        a, b = first[pairs], second[pairs]
        sides = swapped[a] - swapped[b], others[a] - others[b]
        low, high = np.minimum(*sides), np.maximum(*sides)
        outcome[0, pairs] = (observed + ((low <= slack) & (high >= -slack)).sum(axis=1)) / trials
        if needed > 0:
            low.partition(needed - 1)
            high.partition(-needed)
            outcome[1:, pairs] = low[:, needed - 1], high[:, -needed]
    return PairTests(*outcome)


def _means_of_both_sides(
    values: Floats, trials: int, seed: int, weights: Weights
) -> tuple[Floats, Floats]:
    """Runs by trials: the mean over the swapped topics, and over the others."""
    topics = values.shape[1]
    weights = np.ones(topics) if weights is None else weights
    values, random = values * weights, np.random.default_rng(seed)
    has_two_sides = np.empty(trials - 1, bool)
    sums, sizes = np.empty((len(values), trials - 1)), np.empty(trials - 1)
    for block in blocks(trials - 1, topics):
        if is_exact(topics, trials):
            numbers = np.arange(block.start, block.stop) + 1
            swaps = (numbers[:, None] >> np.arange(topics)) & 1
        else:
            bits = random.integers(0, 256, (block.stop - block.start, -(-topics // 8)), np.uint8)
            swaps = np.unpackbits(bits, axis=1, count=topics)
        swapped = swaps.T.astype(np.float64)
        sums[:, block], sizes[block] = values @ swapped, weights @ swapped
        has_two_sides[block] = swaps.any(axis=1) & ~swaps.all(axis=1)
    sums, sizes = sums.compress(has_two_sides, axis=1), sizes[has_two_sides]
    rest = values.sum(axis=1, keepdims=True) - sums
    return np.divide(sums, sizes, out=sums), np.divide(rest, topics - sizes, out=rest)


def tukey_hsd(
    values: Floats,
    first: Integers,
    second: Integers,
    alpha: float,
    trials: int,
    seed: int,
    weights: Weights = None,
) -> PairTests:
    """Each trial shuffles every topic's scores among all the runs (Carterette, TOIS 2012).

    A pair is compared with the trial's largest difference, so its p-value needs no correction
    and the intervals hold for all pairs at once.
    """
    random = np.random.default_rng(seed)
    values = values if weights is None else values * weights
    means = values.mean(axis=1)
    by_topic = np.ascontiguousarray(values.T)
    ranges = np.empty(trials)
    for block in blocks(trials, values.size):
        shuffled = np.tile(by_topic, (block.stop - block.start, 1, 1))
        random.permuted(shuffled, axis=2, out=shuffled)
        ranges[block] = np.ptp(shuffled.mean(axis=1), axis=1)
    # The arrangement observed is the first trial, so no p-value is 0.
    ranges[0] = np.ptp(means)
    ranges.sort()
    gaps = means[first] - means[second]
    reached = trials - np.searchsorted(ranges, np.abs(gaps) - tolerance(values))
    margin = ranges[-1 - int(alpha * trials + 1e-9)]
    return PairTests(reached / trials, gaps - margin, gaps + margin)


def blocks(count: int, width: int) -> Iterator[slice]:
    step = max(1, BLOCK // max(width, 1))
    return (slice(start, min(start + step, count)) for start in range(0, count, step))
