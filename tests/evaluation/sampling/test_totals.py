import numpy as np
import pytest
from scipy.stats import hypergeom

from evaluation.reports.estimates import estimate_total


def estimate(size, judged, found):
    found = estimate_total(np.array(size), np.array(judged), np.array(found))
    return found.value.tolist(), found.low.tolist(), found.high.tolist()


def test_a_pool_judged_in_full_leaves_no_doubt():
    assert estimate([10, 40], [10, 40], [6, 3]) == (9, 9, 9)


def test_finding_nothing_in_a_sparse_stratum_does_not_mean_that_it_holds_nothing():
    value, low, high = estimate([10, 400], [10, 40], [6, 0])
    could_hide = np.flatnonzero(hypergeom.pmf(0, 400, np.arange(400), 40) > 0.025).max()
    assert (value, low) == (6, 6)
    assert 6 + could_hide <= high <= 6 + could_hide + 2


def test_finding_only_relevant_documents_does_not_mean_that_all_are():
    value, low, high = estimate([50], [5], [5])
    assert (value, high) == (50, 50)
    assert low < 30


def test_a_stratum_without_a_judgment_has_no_estimate_and_could_hold_anything():
    value, low, high = estimate([10, 30], [10, 0], [6, 0])
    assert np.isnan(value)
    assert (low, high) == (6, 36)


@pytest.mark.parametrize(("size", "judged"), [(400, 40), (400, 8), (100, 50), (60, 54), (50, 5)])
def test_the_interval_covers_however_many_are_relevant(size, judged):
    found = np.arange(judged + 1)
    _, low, high = map(np.array, estimate([size], [judged], found[:, None]))
    truth = np.arange(size + 1)[:, None]
    chance = hypergeom.pmf(found, size, truth, judged)
    assert (chance * ((low <= truth) & (truth <= high))).sum(axis=1).min() >= 0.95
