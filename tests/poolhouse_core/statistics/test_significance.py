from fractions import Fraction
from itertools import permutations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from poolhouse_core.measures import parse_measure
from poolhouse_core.measures.rankings import Rankings
from poolhouse_core.refusal import Refusal
from poolhouse_core.statistics.comparison import compare_runs
from poolhouse_core.statistics.method import TESTS, Method, holm
from poolhouse_core.statistics.unjudged import TopResults

AP = parse_measure("AP")
tenths = st.lists(st.tuples(st.integers(0, 10), st.integers(0, 10)), min_size=2, max_size=9)


def compared(values, measure=AP, baseline=None, **method):
    values = np.array(values, dtype=float)
    names = dict(enumerate("abcdefgh"[: len(values)]))
    runs, topics = values.shape
    none = np.empty(0, int)
    nothing_retrieved = Rankings(
        topic=np.arange(topics),
        retrieved=np.zeros(topics, int),
        **dict.fromkeys(["ranking", "rank", "grade"], none),
        qrels_topic=np.zeros(1, int),
        qrels_grade=np.zeros(1, int),
        topic_count=topics,
    )
    tops = TopResults.of_each([nothing_retrieved] * runs)
    return compare_runs(measure, names, values, tops, Method(**method), baseline)


def enumerated(gaps):
    sums = [np.dot(signs, gaps) for signs in product([1, -1], repeat=len(gaps))]
    return Fraction(sum(abs(each) >= abs(sum(gaps)) for each in sums)) / len(sums)


@pytest.mark.parametrize("topics", [2, 7, 50, 3000])
def test_the_t_test_and_its_interval_equal_scipys(topics):
    a, b = np.random.default_rng(topics).beta(1, 3, (2, topics))
    expected = stats.ttest_rel(a, b)
    [row] = compared([a, b], alpha=0.1)
    assert row.p_value == pytest.approx(expected.pvalue, rel=1e-10)
    assert (row.ci_low, row.ci_high) == pytest.approx(expected.confidence_interval(0.9))
    assert row.effect_size == pytest.approx(expected.statistic / topics**0.5)


@given(tenths)
def test_the_randomization_test_equals_enumeration_in_whole_numbers(hits):
    [row] = compared(np.transpose(hits) / 10, test="randomization")
    assert row.p_value == float(enumerated([a - b for a, b in hits]))


def test_sampled_trials_come_close_to_enumeration():
    gaps = [3, -1, 2, 2, 0, -2, 1, 4, -3, 1, 2, -1, 1, 0, 2]
    [row] = compared([gaps, [0] * 15], test="randomization")
    assert row.p_value == pytest.approx(enumerated(gaps), abs=0.015)


@pytest.mark.parametrize("topics", [9, 40])
def test_the_randomization_interval_ends_where_the_test_begins_to_reject(topics):
    a, b = np.random.default_rng(1).random((2, topics))
    [row] = compared([a, b], test="randomization")
    shifts = [row.ci_low - 1e-7, row.ci_low + 1e-7, row.ci_high - 1e-7, row.ci_high + 1e-7]
    rejected = [compared([a - shift, b], test="randomization")[0].significant for shift in shifts]
    assert rejected == [True, False, False, True]


def test_five_topics_cannot_bound_a_difference_by_randomization():
    [row] = compared([[1, 2, 3, 4, 5], [0] * 5], test="randomization")
    assert (row.p_value, row.ci_low, row.ci_high) == (0.0625, None, None)


def test_tukeys_test_comes_close_to_enumeration():
    values = np.array([[9, 7, 8, 6], [5, 6, 2, 6], [1, 2, 4, 3]])
    ranges = [np.ptp(np.sum(each, axis=0)) for each in product(*map(permutations, values.T))]
    expected = [np.mean(np.array(ranges) >= gap) for gap in (11, 20, 9)]
    rows = compared(values / 10, test="tukey", trials=40_000)
    assert [row.p_value for row in rows] == pytest.approx(expected, abs=0.007)
    assert [row.p_adjusted for row in rows] == [row.p_value for row in rows]
    assert [row.ci_low > 0 for row in rows] == [row.significant for row in rows]
    assert [row.significant for row in rows] == [False, True, False]


def error_rate(runs, **method):
    """How often any difference is found among runs that are equally good."""
    random = np.random.default_rng(5)
    errors = 0
    for seed in range(1000):
        values = random.beta(1, 2, 30) * random.beta(3, 2, (runs, 30))
        errors += any(row.significant for row in compared(values, trials=400, seed=seed, **method))
    return errors / 1000


@pytest.mark.parametrize("test", TESTS)
@pytest.mark.parametrize("runs", [2, 4])
def test_under_a_true_null_errors_come_at_the_stated_rate(test, runs):
    assert error_rate(runs, test=test) == pytest.approx(0.05, abs=0.02)


def test_without_a_correction_errors_pile_up():
    assert error_rate(4, correction="none") > 0.15


def test_holm_steps_down_and_never_reorders():
    adjusted = holm(np.array([0.04, 0.01, 0.03, 0.005, 0.6]))
    assert adjusted == pytest.approx([0.09, 0.04, 0.09, 0.025, 0.6])


@pytest.mark.parametrize("test", ["randomization", "tukey"])
def test_the_seed_alone_decides_the_trials(test):
    values = np.random.default_rng(2).random((3, 40))
    assert compared(values, test=test, seed=1) == compared(values, test=test, seed=1)
    assert compared(values, test=test, seed=1) != compared(values, test=test, seed=2)


def test_other_runs_do_not_change_a_pairs_randomization_test():
    values = np.random.default_rng(2).random((4, 40))
    [alone] = compared(values[2:], test="randomization")
    assert compared(values, test="randomization")[-1].p_value == alone.p_value


@pytest.mark.parametrize("test", TESTS)
def test_runs_that_differ_only_by_rounding_tie(test):
    [row] = compared([[0.1 + 0.2] * 30, [0.3] * 30], test=test)
    assert (row.difference, row.p_value, row.effect_size, row.ties) == (0, 1, 0, 30)


def test_the_same_gap_on_every_topic_is_certain_and_has_no_effect_size():
    [row] = compared([[0.5, 0.75, 1], [0.25, 0.5, 0.75]])
    assert (row.p_value, row.effect_size, row.ci_low, row.ci_high) == (0, None, 0.25, 0.25)


def test_a_baseline_makes_fewer_pairs_to_correct_for():
    rows = compared(np.random.default_rng(3).random((4, 9)), baseline=1, correction="bonferroni")
    assert [row.run_a + row.run_b for row in rows] == ["ab", "cb", "db"]
    assert [row.p_adjusted for row in rows] == [min(1, 3 * row.p_value) for row in rows]


def test_a_geometric_mean_is_tested_on_logarithms():
    a, b = np.array([[0.4, 0.1, 0.2, 0.8], [0.1, 0.1, 0.1, 0.1]])
    [row] = compared([a, b], parse_measure("GMAP"))
    expected = stats.ttest_rel(np.log(a), np.log(b))
    assert row.difference == pytest.approx(stats.gmean(a) - 0.1)
    assert row.p_value == pytest.approx(expected.pvalue)
    assert row.ci_low == pytest.approx(0.1 * np.exp(expected.confidence_interval().low) - 0.1)


def test_fewer_false_alarms_win_and_other_topics_do_not_count():
    [row] = compared([[0, np.nan, 0, 1], [1, np.nan, 1, 1]], parse_measure("FalseAlarmRate"))
    assert (row.wins, row.ties, row.losses) == (2, 1, 0)


@pytest.mark.parametrize(
    ("values", "method", "message"),
    [
        ([[1, 2]], {}, "at least two runs"),
        ([[1], [2]], {}, "at least two topics"),
        ([[1, 2]] * 2, {"test": "sign"}, "Choose from t, randomization, tukey"),
        ([[1, 2]] * 2, {"alpha": 5}, "such as 0.05"),
        ([[1, 2]] * 2, {"alpha": float("nan")}, "such as 0.05"),
        ([[1, 2]] * 2, {"trials": 10**9}, "from 100 to 1,000,000"),
        ([[1, 2]] * 2, {"seed": -1}, "seed must be a whole number"),
    ],
)
def test_what_cannot_be_tested_is_refused(values, method, message):
    with pytest.raises(Refusal, match=message):
        compared(values, **method)


def test_only_a_steady_loss_tells_a_run_apart_from_the_best():
    best = np.array([0.5, 0.6, 0.7, 0.8, 0.5, 0.6])
    wavering, steady = [0.3, -0.4] * 3, [-0.02, -0.021] * 3
    rows = compared([best + wavering, best, best + steady], baseline=1)
    assert [row.verdict for row in rows] == ["no_difference", "b_better"]
