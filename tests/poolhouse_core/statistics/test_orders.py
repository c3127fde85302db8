import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from evaluation.diagnostics.rescoring import random_halves
from evaluation.diagnostics.topic_check import detectable_effect, pair_spreads
from poolhouse_core.measures import parse_measure
from poolhouse_core.statistics.correlation import kendall_tau, ranks, tau_ap
from poolhouse_core.statistics.samples import confidence_intervals

AP = parse_measure("AP")


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=2, max_size=12))
def test_kendalls_tau_equals_scipys_with_ties(scores):
    first, second = np.transpose(scores) / 7
    expected = stats.kendalltau(first, second).statistic
    assert kendall_tau(first, second) == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize(
    ("tested", "expected"),
    [([4, 3, 2, 1], 1), ([1, 2, 3, 4], -1), ([3, 4, 2, 1], 1 / 3), ([4, 3, 1, 2], 7 / 9)],
)
def test_tau_ap_charges_more_for_a_swap_at_the_top(tested, expected):
    assert tau_ap(np.array([4.0, 3, 2, 1]), np.array(tested, float)) == pytest.approx(expected)


def test_tied_runs_share_the_better_rank():
    assert ranks(np.array([0.3, 0.9, 0.1 + 0.2, 0.1])).tolist() == [2, 1, 2, 4]


def test_a_runs_interval_equals_scipys():
    values = np.random.default_rng(0).random((3, 20))
    expected = stats.ttest_1samp(values, 0, axis=1).confidence_interval()
    assert np.array(confidence_intervals(AP, values)) == pytest.approx(np.array(expected))


@pytest.mark.parametrize("topics", [5, 50, 7000])
def test_the_detectable_difference_is_found_four_times_in_five(topics):
    shift = detectable_effect(topics) * topics**0.5
    power = stats.nct.sf(stats.t.ppf(0.975, topics - 1), topics - 1, shift)
    assert power == pytest.approx(0.8)


def test_a_pairs_spread_is_that_of_its_differences():
    assert pair_spreads(np.array([[1.0, 2, 3], [1, 1, 1], [2, 3, 4]])) == pytest.approx([1, 0, 1])


def test_halves_agree_on_real_differences_and_not_on_noise():
    noise = np.random.default_rng(0).random((60, 21))
    assert random_halves(noise + np.arange(60)[:, None]).min() == 1
    assert random_halves(noise).mean() == pytest.approx(0, abs=0.1)
