"""What each topic's score is multiplied by: one over its ideal score, for nDCG and graded RBP.

The ideal rests on the whole pool, of which a small sample says little. So it is given as a range.
"""

from typing import NamedTuple

import numpy as np

from poolhouse_core.deciding.evidence import Evidence, Flags
from poolhouse_core.deciding.prediction import predict
from poolhouse_core.measures.hits import Floats

# Of the first rank's weight. A sample holds few pairs below this, so predicts them poorly.
NEAR_TOP = 0.25


class Factors(NamedTuple):
    """Per topic, ascending."""

    # If every unjudged pair has the top grade.
    least: Floats
    expected: Floats
    # If, of the unjudged pairs, only those near the top of a run gain anything.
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

    def count(columns: Floats, rows: Flags) -> Floats:
        """Levels by topics."""
        return np.array([evidence.by_topic(column * rows) for column in columns.T])

    def factor(more: Floats | float) -> Floats:
        """If this many unjudged pairs reach each level."""
        ideal = np.diff(levels, prepend=0) @ np.interp(known + more, np.arange(len(totals)), totals)
        # A topic with any gain at all has at least this ideal, and one with none scores 0.
        return np.asarray(1 / np.maximum(ideal, levels[0] * weights[0]))

    known, unjudged = count(reaches, evidence.judged), ~evidence.judged
    near_top = evidence.weights.max(axis=0) >= NEAR_TOP * evidence.weighting.of_ranks[0]
    return Factors(
        least=factor(evidence.by_topic(unjudged)),
        expected=factor(count(chances, unjudged)),
        high=factor(count(chances, unjudged & near_top)),
        most=factor(0),
    )
