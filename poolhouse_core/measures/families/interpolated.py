"""Interpolated precision: one function, and three rules for where a recall level is reached."""

from collections.abc import Callable, Sequence
from fractions import Fraction

import numpy as np

from poolhouse_core.measures.family import Trec, family
from poolhouse_core.measures.hits import Floats, Integers
from poolhouse_core.measures.rankings import Rankings

ELEVEN_LEVELS = tuple(tenths / 10 for tenths in range(11))


@family(
    "Interpolated precision",
    "The highest precision at any recall of {recall} or more.",
    names=("IPrec",),
    example="IPrec@0.3",
)
def textbook(rankings: Rankings, recall: float) -> Floats:
    # Exact arithmetic: in floats, 0.28 x 25 is just over 7 and would need an eighth document.
    level = Fraction(recall).limit_denominator(10**9)
    return _best_from(
        rankings, -(-level.numerator * rankings.relevant_in_qrels // level.denominator)
    )


@family(
    "11-point average",
    "The mean of the interpolated precision at recall 0, 0.1 and so on up to 1.",
    names=("IPrecAvg", "11pt"),
    example="IPrecAvg",
)
def eleven_point(rankings: Rankings) -> Floats:
    return _mean(textbook.compute, rankings, ELEVEN_LEVELS)


@family(
    "Precision at low recall",
    "The mean interpolated precision at recall 0 to 0.3, the region that web search cares about.",
    names=("IPrecLow",),
    example="IPrecLow",
)
def low_recall(rankings: Rankings) -> Floats:
    return _mean(textbook.compute, rankings, ELEVEN_LEVELS[:4])


@family(
    "Precision at middle recall",
    "The mean interpolated precision at recall 0.4 to 0.6.",
    names=("IPrecMid",),
    example="IPrecMid",
)
def middle_recall(rankings: Rankings) -> Floats:
    return _mean(textbook.compute, rankings, ELEVEN_LEVELS[4:7])


@family(
    "Precision at high recall",
    "The mean interpolated precision at recall 0.7 to 1, the region that exhaustive search cares "
    "about.",
    names=("IPrecHigh",),
    example="IPrecHigh",
)
def high_recall(rankings: Rankings) -> Floats:
    return _mean(textbook.compute, rankings, ELEVEN_LEVELS[7:])


@family(
    "Interpolated precision, as trec_eval rounds it",
    "The highest precision at any recall of {recall} or more, with that level rounded to a whole "
    "number of documents as trec_eval does.",
    trec=(Trec("iprec_at_recall", "recall", each=",".join(map(str, ELEVEN_LEVELS))),),
    example="iprec_at_recall_0.30",
)
def rounded(rankings: Rankings, recall: float) -> Floats:
    rounding = 0.5 if rankings.compat >= 10 else 0.9
    return _best_from(rankings, (recall * rankings.relevant_in_qrels + rounding).astype(np.int64))


@family(
    "11-point average, as trec_eval rounds it",
    "The mean of trec_eval's interpolated precision at recall 0, 0.1 and so on up to 1.",
    trec=(Trec("11pt_avg", "levels"),),
    example="11pt_avg",
)
def rounded_eleven_point(rankings: Rankings, levels: Sequence[float] = ELEVEN_LEVELS) -> Floats:
    return _mean(rounded.compute, rankings, levels)


def _mean(at: Callable[..., Floats], rankings: Rankings, levels: Sequence[float]) -> Floats:
    # From the highest level down, which is how trec_eval adds them.
    values = (at(rankings, level) for level in reversed(levels))
    return sum(values, np.zeros(len(rankings))) / len(levels)


def _best_from(rankings: Rankings, needed: Integers) -> Floats:
    """Per ranking, the highest precision at or after its `needed`-th relevant document."""
    found = rankings.relevant
    precision = rankings.shared("precision", lambda: np.append(found.place / found.rank, 0.0))
    ends = found.bounds[1:]
    starts = np.minimum(found.bounds[:-1] + np.maximum(needed, 1) - 1, ends)
    best = np.maximum.reduceat(precision, np.column_stack([starts, ends]).ravel())[::2]
    return np.where(starts < ends, best, 0.0)
