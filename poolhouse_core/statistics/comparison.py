"""Comparing runs pair by pair. Pages, the command line, Python and the API all use this."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from poolhouse_core.measures import Measure
from poolhouse_core.measures.hits import Floats, Integers
from poolhouse_core.refusal import Refusal
from poolhouse_core.report import counted
from poolhouse_core.statistics import paired_tests
from poolhouse_core.statistics.method import CORRECTIONS, USUAL_METHOD, Method
from poolhouse_core.statistics.samples import (
    ROUNDING,
    Weights,
    compared_means,
    differences,
    effective_topics,
    is_geometric,
    mean_of,
    sample,
    sample_weights,
    tolerance,
)
from poolhouse_core.statistics.unjudged import Shifts, TopResults

# The randomization test keeps a few numbers for each run and trial.
MAX_RUN_TRIALS = 40_000_000
# A shift under this share of the margin of error is small beside the test's own uncertainty.
NEGLIGIBLE_SHIFT = 0.5

Verdict = Literal["a_better", "b_better", "no_difference", "needs_judging"]


@dataclass(frozen=True)
class Comparison:
    """One pair of runs under one measure."""

    # The API's schema describes each field by the text beneath it.
    __pydantic_config__ = {"use_attribute_docstrings": True}

    run_a: str
    """The first run's name."""
    run_b: str
    """The second run's name."""
    measure: str
    """The measure's name."""
    difference: float
    """mean_a minus mean_b."""
    p_value: float
    """Two-sided, before any correction."""
    p_adjusted: float
    """After the correction for several pairs."""
    significant: bool
    """Whether p_adjusted is at most alpha, with unjudged documents taken as not relevant."""
    effect_size: float | None
    """The difference in standard deviations of the per-topic differences, unless they all agree."""
    ci_low: float | None
    """The lower end of the difference's interval, unless there are too few topics for one."""
    ci_high: float | None
    """Its upper end."""
    mean_a: float
    """The first run's mean over the topics."""
    mean_b: float
    """The second run's."""
    wins: int
    """Topics on which the first run is better."""
    ties: int
    """Topics on which they are equal."""
    losses: int
    """Topics on which the first run is worse."""
    judged_a: float
    """The share of the first run's top documents that have a grade, as on the leaderboard."""
    judged_b: float
    """The same for the second run."""
    judging_depth: int
    """The verdict allows for the unjudged documents down to this rank."""
    verdict: Verdict
    """What the judgments support."""


def compare_runs(
    measure: Measure,
    names: Mapping[int, str],
    every_run: Floats,
    tops: TopResults,
    method: Method = USUAL_METHOD,
    baseline: int | None = None,
    weights: Weights = None,
) -> list[Comparison]:
    """Every pair of the named runs in the order given, or each against the one at `baseline`.

    A run is identified by its row in `every_run`, which holds scores per topic, and in `tops`.
    """
    places = np.array(list(names))
    per_topic = every_run[places]
    values, kept = sample(measure, per_topic), sample_weights(per_topic, weights)
    _require_enough(measure, *values.shape)
    first, second = _pairs(len(names), None if baseline is None else list(names).index(baseline))
    outcome = _test(values, first, second, method, kept)
    adjusted = CORRECTIONS[method.applied_correction](outcome.p_value)
    means = compared_means(measure, per_topic, weights)
    # A geometric mean is tested on logarithms. Its interval is for a ratio, and is scaled back.
    low, high = (
        means[second] * np.expm1(end) if is_geometric(measure) else end for end in outcome[1:]
    )
    effect, wins, losses = _by_topic(values, first, second, kept)
    if not measure.higher_is_better:
        wins, losses = losses, wins
    a, b = places[first], places[second]
    gaps, significant = differences(means[first], means[second]), adjusted <= method.alpha
    shifts, judged = tops.shifts(measure, every_run, a, b, weights), tops.judged_shares(measure)
    verdicts = np.select(
        [
            _could_be_overturned(gaps, low, high, significant, shifts),
            ~significant,
            (gaps > 0) == measure.higher_is_better,
        ],
        ["needs_judging", "no_difference", "a_better"],
        "b_better",
    )
    if kept is not None and effective_topics(kept) < 2:
        # With nearly all the weight on one topic, these would say nothing.
        effect = low = high = np.full(len(first), np.nan)
    columns = (
        [names[run] for run in a.tolist()],
        [names[run] for run in b.tolist()],
        [measure.name] * len(first),
        gaps.tolist(),
        outcome.p_value.tolist(),
        adjusted.tolist(),
        significant.tolist(),
        *(
            np.where(np.isfinite(each), each, np.array(None)).tolist()
            for each in (effect, low, high)
        ),
        means[first].tolist(),
        means[second].tolist(),
        wins.tolist(),
        (values.shape[1] - wins - losses).tolist(),
        losses.tolist(),
        judged[a].tolist(),
        judged[b].tolist(),
        shifts.depth.tolist(),
        verdicts.tolist(),
    )
    return [Comparison(*row) for row in zip(*columns, strict=True)]


def _could_be_overturned(
    gaps: Floats, low: Floats, high: Floats, significant: NDArray[np.bool_], shifts: Shifts
) -> NDArray[np.bool_]:
    """Whether a shift could move the interval onto 0, or off it."""
    least = NEGLIGIBLE_SHIFT * (high - low) / 2 + ROUNDING
    falls, rises = shifts.down < -least, shifts.up > least
    lost = np.where(gaps > 0, falls & (low + shifts.down <= 0), rises & (high + shifts.up >= 0))
    gained = (rises & (low + shifts.up > 0)) | (falls & (high + shifts.down < 0))
    # With most of a run unjudged, the interval's width is itself in doubt.
    either_way = (gaps + shifts.down < -ROUNDING) & (gaps + shifts.up > ROUNDING)
    return np.where(significant, lost, gained) | (either_way & (shifts.least_judged < 0.5))


def _require_enough(measure: Measure, runs: int, topics: int) -> None:
    if runs < 2:
        raise Refusal(f"A comparison needs at least two runs, and got {runs}.")
    if topics < 2:
        raise Refusal(
            f"A test needs at least two topics, and {measure.name} has a value for "
            f"{counted(topics, 'topic')}. Judge more topics first."
        )


def _pairs(runs: int, baseline: int | None) -> tuple[Integers, Integers]:
    if baseline is None:
        first, second = np.triu_indices(runs, 1)
        return first, second
    return np.delete(np.arange(runs), baseline), np.full(runs - 1, baseline)


def _test(
    values: Floats, first: Integers, second: Integers, method: Method, weights: Weights
) -> paired_tests.PairTests:
    if method.test == "t":
        return paired_tests.t_test(values, first, second, method.alpha, weights)
    if method.test == "randomization" and len(values) * method.trials > MAX_RUN_TRIALS:
        raise Refusal(
            f"The randomization test takes at most {MAX_RUN_TRIALS // len(values):,} trials for "
            f"{len(values):,} runs. Ask for fewer, or choose Tukey's test."
        )
    test = paired_tests.tukey_hsd if method.test == "tukey" else paired_tests.randomization_test
    return test(values, first, second, method.alpha, method.trials, method.seed, weights)


def _by_topic(
    values: Floats, first: Integers, second: Integers, weights: Weights
) -> tuple[Floats, Integers, Integers]:
    """Per pair, the effect size, and on how many topics the first is higher and lower."""
    effect, counts = np.empty(len(first)), np.empty((2, len(first)), np.int64)
    slack = tolerance(values)
    for pairs in paired_tests.blocks(len(first), values.shape[1]):
        gaps = differences(values[first[pairs]], values[second[pairs]])
        mean, topics = mean_of(gaps, weights), values.shape[1]
        spread = np.sqrt(mean_of((gaps - mean[:, None]) ** 2, weights) * topics / (topics - 1))
        effect[pairs] = mean / np.where(spread > slack, spread, np.nan)
        counts[:, pairs] = (gaps > 0).sum(axis=1), (gaps < 0).sum(axis=1)
    return np.where(counts.any(axis=0), effect, 0.0), counts[0], counts[1]
