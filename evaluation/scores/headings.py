"""A measure's column heading, and the format of its scores."""

import math
import re

from poolhouse_core.measures import Measure


def heading(measure: Measure) -> str:
    """The mean of AP is known as MAP."""
    return re.sub(r"^AP\b", "MAP", measure.label)


def figure(measure: Measure, value: float) -> str:
    if math.isnan(value):
        return "–"
    return f"{value:,.0f}" if measure.is_count else f"{value:.4f}"
