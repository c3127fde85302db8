"""All the families, found in the modules of `families`."""

import importlib
from functools import cache

from poolhouse_core.measures.family import Family

# Each module's heading, in the order shown.
SECTIONS = {
    "average_precision": "Average precision",
    "cutoffs": "Precision and recall at a rank",
    "reciprocal_rank": "The first relevant document",
    "dcg": "Discounted cumulative gain",
    "dcg_averages": "Averages of nDCG",
    "normalized_gain": "Normalized gain",
    "browsing": "Models of a browsing user",
    "interpolated": "Interpolated precision",
    "incomplete": "Incomplete judgments",
    "sampled": "Sampled judgments",
    "sets": "Sets",
    "f_measure": "F and E",
    "contingency": "The contingency table",
    "false_alarms": "False alarms",
    "counts": "Counts",
}


@cache
def sections() -> dict[str, tuple[Family, ...]]:
    """The families under their headings."""
    return {heading: _families_in(module) for module, heading in SECTIONS.items()}


@cache
def catalogue() -> tuple[Family, ...]:
    return tuple(family for families in sections().values() for family in families)


def _families_in(name: str) -> tuple[Family, ...]:
    module = importlib.import_module(f"poolhouse_core.measures.families.{name}")
    return tuple(
        item
        for item in vars(module).values()
        if isinstance(item, Family) and item.compute.__module__ == module.__name__
    )
