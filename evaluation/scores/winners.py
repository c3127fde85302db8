"""Saying so when the topics' weights would change the winner."""

from collections.abc import Sequence

import numpy as np

from evaluation.scores.campaign import Scores
from evaluation.scores.context import ScoreContext
from evaluation.scores.headings import heading
from poolhouse_core.measures import Measure
from poolhouse_core.report import some_of


def winner_note(
    scoring: ScoreContext, measure: Measure, places: Sequence[int] | None = None
) -> list[str]:
    """Among the runs at these places of `scores.runs`, or all."""
    if not scoring.weights:
        return []
    plain = scoring.unweighted
    chosen = list(range(len(plain.runs)) if places is None else places)
    equal, weighted = (
        _best(each, measure, chosen) for each in (plain, plain.weighted(scoring.weights))
    )
    if not (equal and weighted) or not set(equal).isdisjoint(weighted):
        return []
    return [
        f"The weights change the winner in {heading(measure)}: {some_of(weighted, 2)} when topics "
        f"count by their weights, but {some_of(equal, 2)} when they count equally."
    ]


def _best(scores: Scores, measure: Measure, places: list[int]) -> list[str]:
    values = scores.summary(measure)[places].round(10) * (1 if measure.higher_is_better else -1)
    best = np.flatnonzero(values == np.nan_to_num(values, nan=-np.inf).max(initial=-np.inf))
    return sorted(scores.runs[places[at]].name for at in best)
