"""Rank correlation between two orderings of runs, each given as one score per run."""

import numpy as np
from numpy.typing import NDArray

from poolhouse_core.measures.hits import Floats
from poolhouse_core.statistics.samples import tolerance


def kendall_tau(reference: Floats, tested: Floats) -> float:
    """Tau-b, which allows for ties. NaN if either side ties every run."""
    first, second = _ranks_of_both(reference, tested)
    # A run's rank is one more than the number above it.
    untied = int((first - 1).sum(dtype=int)) * int((second - 1).sum(dtype=int))
    above = _above(first)
    agreed = np.count_nonzero(above & _above(second)) - np.count_nonzero(above & _above(-second))
    return float(agreed / untied**0.5) if untied else float("nan")


def tau_ap(reference: Floats, tested: Floats) -> float:
    """Like tau, but a swap near the top costs more (Yilmaz, Aslam and Robertson, SIGIR 2008).

    Only runs strictly above count as above, and a pair that the reference ties counts half.
    """
    truth, above = map(_above, _ranks_of_both(reference, tested))
    count = above.sum(axis=1)
    if not count.any() or not truth.any():
        return float("nan")
    agreed = (above & truth).sum(axis=1) - (above & truth.T).sum(axis=1)
    return float(np.mean(agreed[count > 0] / count[count > 0]))


def ranks(scores: Floats) -> NDArray[np.int64]:
    """1 for the highest. Tied runs share the better rank."""
    ordered = np.sort(scores[~np.isnan(scores)])
    return len(ordered) + 1 - np.searchsorted(ordered, scores + tolerance(ordered), side="right")


def _ranks_of_both(reference: Floats, tested: Floats) -> list[NDArray[np.signedinteger]]:
    """Of the runs that both score, in the smallest type, which compares fastest."""
    scored = ~(np.isnan(reference) | np.isnan(tested))
    smallest = np.min_scalar_type(-len(scored) - 1)
    return [ranks(scores[scored]).astype(smallest) for scores in (reference, tested)]


def _above(ranks: NDArray[np.signedinteger]) -> NDArray[np.bool_]:
    """[i, j] says that run j is above run i."""
    return np.asarray(ranks[None, :] < ranks[:, None])
