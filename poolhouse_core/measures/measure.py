"""A measure: one number per topic, and a summary over the topics."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np

from poolhouse_core.measures.family import Family, Trec
from poolhouse_core.measures.hits import Floats
from poolhouse_core.measures.rankings import Rankings
from poolhouse_core.refusal import Refusal

GEOMETRIC_FLOOR = 0.00001


@dataclass(frozen=True)
class Measure:
    # As the user spelled it, and as trec_eval would print it: P.10 and P_10.
    name: str
    label: str
    family: Family
    arguments: tuple[tuple[str, Hashable], ...] = ()
    trec: Trec | None = None

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"Measure({self.name!r})"

    @property
    def meaning(self) -> Hashable:
        """Equal for two spellings of one measure, such as P_10 and P@10."""
        return self.family, frozenset(self._settings().items())

    @property
    def explanation(self) -> str:
        family, given = self.family, dict(self.arguments)
        clauses = [family.template.format_map(self._settings()).removesuffix(".")]
        for name, value in given.items():
            if value is not False and f"{{{name}" not in family.template:
                clauses.append(_clause(name, value))
        return "; ".join(filter(None, clauses)) + "."

    @property
    def is_set_measure(self) -> bool:
        return self.family.is_set_measure and "cutoff" not in dict(self.arguments)

    @property
    def needs_collection_size(self) -> bool:
        return self.family.needs_collection_size

    @property
    def higher_is_better(self) -> bool:
        return self.family.higher_is_better

    @property
    def is_count(self) -> bool:
        return self.family.summary == "sum"

    @property
    def is_estimate(self) -> bool:
        return bool(self.family.estimates)

    @property
    def is_whole(self) -> bool:
        return self.is_count and not self.is_estimate

    @property
    def reads_every_grade(self) -> bool:
        """If not, rankings that hold only their positive grades give the same values."""
        given: dict[str, Any] = dict(self.arguments)
        return (
            self.family.reads_every_grade
            or given.get("rel") == 0
            or bool(given.get("judged_only"))
            or any(grade <= 0 and gain for grade, gain in given.get("gains", ()))
        )

    def per_topic(self, rankings: Rankings) -> Floats:
        """One value per ranking. NaN means that the topic does not count for this measure."""
        if self.needs_collection_size and rankings.collection_size is None:
            raise Refusal(f"{self.name} needs the number of documents in the collection.")
        given: dict[str, Any] = dict(self.arguments)
        own = {name: given[name] for name in self.family.own_parameters if name in given}
        if "rel" in given:
            rankings = rankings.at_threshold(given["rel"])
        if given.get("judged_only"):
            rankings = rankings.judged_only
        if "cutoff" in given and "cutoff" not in own:
            rankings = rankings.top(given["cutoff"])
        return np.asarray(self.family.compute(rankings, **own), dtype=np.float64)

    def summarize(self, values: Floats, weights: Floats | None = None) -> Floats:
        """Over the last axis, whose topics must be in byte order to match trec_eval's rounding.

        `weights` have a mean of 1.
        """
        counts = ~np.isnan(values)
        if self.family.summary == "geometric mean":
            values = np.log(np.maximum(values, GEOMETRIC_FLOOR))
        shares = counts if weights is None else counts * weights
        if weights is not None:
            values = values * weights
        # np.sum adds in pairs, which can show in the fourth decimal; cumsum adds left to right.
        total = np.cumsum(np.where(counts, values, 0.0), axis=-1)[..., -1:].sum(axis=-1)
        if self.is_count:
            return np.asarray(total)
        topics = shares.sum(axis=-1)
        mean = total / np.where(topics > 0, topics, 1)
        if self.family.summary == "geometric mean":
            mean = np.exp(mean)
        return np.where(topics > 0, mean, 0.0)

    def _settings(self) -> dict[str, Hashable]:
        return self.family.defaults() | dict(self.arguments)


def _clause(name: str, value: Any) -> str:
    match name:
        case "cutoff":
            return f"only the top {value} count"
        case "rel":
            return f"relevant means grade {value} or higher"
        case "judged_only":
            return "unjudged documents are taken out first"
        case "relative":
            return "it is relative to the best possible"
        case "dcg":
            return "a grade gains 2^grade - 1" if value == "exp-log2" else ""
        case "gains":
            return ", ".join(f"grade {grade} gains {gain:g}" for grade, gain in value)
        case "levels" | "weights":
            return f"the {name} are {', '.join(f'{number:g}' for number in value)}"
    return f"{name.replace('_', ' ')} is {value:g}"
