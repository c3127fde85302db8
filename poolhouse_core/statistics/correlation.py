"""Rank correlation between two orderings of runs, each given as one score per run."""

import numpy as np
from numpy.typing import NDArray

from poolhouse_core.measures.hits import Floats
from poolhouse_core.statistics.samples import tolerance


def kendall_tau(reference: Floats, tested: Floats) -> float:
    """Tau-b, which allows for ties. NaN if either side ties every run."""
    first, second = _above(reference), _above(tested)
    untied = int(first.sum()) * int(second.sum())
    agreed = int((first & second).sum()) - int((first & second.T).sum())
    return agreed / untied**0.5 if untied else float("nan")


def tau_ap(reference: Floats, tested: Floats) -> float:
    """Like tau, but a swap near the top costs more (Yilmaz, Aslam and Robertson, SIGIR 2008).

    Only runs strictly above count as above, and a pair that the reference ties counts half.
    """
    truth, above = _above(reference), _above(tested)
    count = above.sum(axis=1)
    if not count.any() or not truth.any():
        return float("nan")
    agreed = (above & truth).sum(axis=1) - (above & truth.T).sum(axis=1)
    return float(np.mean(agreed[count > 0] / count[count > 0]))


def ranks(scores: Floats) -> NDArray[np.int64]:
    """1 for the highest. Tied runs share the better rank."""
    return np.asarray(_above(scores).sum(axis=1) + 1)


def _above(scores: Floats) -> NDArray[np.bool_]:
    """[i, j] says that run j is above run i."""
    return np.asarray(scores[None, :] - scores[:, None] > tolerance(np.nan_to_num(scores)))
