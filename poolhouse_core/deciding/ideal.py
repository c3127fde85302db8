"""What each topic's score is multiplied by: one over its ideal score, for nDCG and graded RBP.

The ideal rests on the whole pool, of which a small sample says little. So it is given as a range.
"""

from typing import NamedTuple

import numpy as np

from poolhouse_core.deciding.evidence import Evidence
from poolhouse_core.deciding.prediction import predict
from poolhouse_core.measures.hits import Floats


class Factors(NamedTuple):
    """Per topic, ascending."""

    # If every unjudged pair has the top grade.
    least: Floats
    expected: Floats
    # If, of the unjudged pairs, only those that the runs rank gain anything.
    high: Floats
    # If no unjudged pair gains anything.
    most: Floats


def topic_factors(evidence: Evidence) -> Factors:
    weights, levels = evidence.weighting.of_ideal, evidence.levels[evidence.levels > 0]
    if weights is None or not len(levels):
        return Factors(*np.ones((4, len(evidence.shares))))
    reaches = (evidence.gain[:, None] >= levels).astype(np.float64)
    chances = predict(evidence, reaches)
    totals = np.append(0, np.cumsum(weights))

    def factor(unjudged: Floats | float) -> Floats:
        columns = np.where(evidence.judged[:, None], reaches, unjudged).T
        counts = np.array([evidence.by_topic(column) for column in columns])
        ideal = np.diff(levels, prepend=0) @ np.interp(counts, np.arange(len(totals)), totals)
        # A topic with any gain at all has at least this ideal, and one with none scores 0.
        return np.asarray(1 / np.maximum(ideal, levels[0] * weights[0]))

    return Factors(
        factor(1), factor(chances), factor(chances * evidence.ranked[:, None]), factor(0)
    )
