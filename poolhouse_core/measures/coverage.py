"""The judged share of the ranks that a measure reads."""

from typing import Any

from poolhouse_core.measures.measure import Measure
from poolhouse_core.measures.names import parse_measure

# Pools seldom go deeper, so below this rank every run would look equally unjudged.
DEEPEST_COVERAGE = 100
WHOLE_COVERAGE = parse_measure("Judged")


def is_coverage(measure: Measure) -> bool:
    """Judged and Unjudged describe the judgments, so no run is best at them."""
    return measure.family.names[:1] in (("Judged",), ("Unjudged",))


def coverage_depth(measure: Measure) -> int:
    given: dict[str, Any] = dict(measure.arguments)
    return int(min(given.get("cutoff", DEEPEST_COVERAGE), DEEPEST_COVERAGE))


def coverage_of(measure: Measure) -> Measure:
    """The judged share of the ranks that this measure reads."""
    return parse_measure(f"Judged@{coverage_depth(measure)}")


def headroom_of(measure: Measure) -> Measure | None:
    """For P@k, what it would gain if every unjudged document were relevant."""
    given = dict(measure.arguments)
    if measure.family.names[:1] != ("P",) or given.get("judged_only"):
        return None
    return parse_measure(f"Unjudged@{given['cutoff']}")
