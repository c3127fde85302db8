"""What scoring one run gives."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from campaigns.refusal import Refusal
from evaluation.measures import Measure, parse_measure
from evaluation.measures.hits import Floats
from evaluation.measures.rankings import Rankings


class ByMeasure(dict[str, float]):
    """Keyed by the names asked for. Any other spelling of one finds it too: P_10 for P@10."""

    def __missing__(self, name: str) -> float:
        try:
            meaning = parse_measure(str(name)).meaning
        except Refusal:
            meaning = None
        for key, value in self.items():
            if parse_measure(key).meaning == meaning:
                return value
        raise KeyError(f"{name} is not among the measures here: {', '.join(self)}")


@dataclass(frozen=True, eq=False, kw_only=True)
class RunScores:
    name: str
    # Other names that the run could go by, the last being where it came from.
    names: tuple[str, ...] = field(repr=False)
    # In byte order. `answered`, `values` and `relstrings` follow it.
    topics: list[str] = field(repr=False)
    answered: NDArray[np.bool_] = field(repr=False)
    values: dict[Measure, Floats] = field(repr=False)
    relstrings: list[str] = field(repr=False)
    top: Rankings | None = field(default=None, repr=False)
    # Notes say how the run was read; warnings, where it does not fit the qrels.
    notes: list[str]
    warnings: list[str]

    @cached_property
    def means(self) -> dict[str, float]:
        """Each measure over all topics. As in trec_eval, counts are summed instead."""
        return ByMeasure(
            (measure.name, _plain(measure, measure.summarize(values)))
            for measure, values in self.values.items()
        )

    @cached_property
    def per_topic(self) -> dict[str, dict[str, float]]:
        """{topic: {measure: value}}, the shape that pytrec_eval returns."""
        names = [measure.name for measure in self.values]
        columns = [_plain(measure, values) for measure, values in self.values.items()]
        rows = map(ByMeasure, map(zip, repeat(names), zip(*columns, strict=True)))
        return dict(zip(self.topics, rows, strict=False))


def _plain(measure: Measure, values: Floats) -> Any:
    """As Python's own numbers, and whole ones for a count."""
    return (values.astype(np.int64) if measure.is_whole else values).tolist()
