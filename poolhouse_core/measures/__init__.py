"""Every measure, written once as vector operations over many rankings at a time."""

from poolhouse_core.measures.catalogue import catalogue, sections
from poolhouse_core.measures.family import Family
from poolhouse_core.measures.measure import Measure
from poolhouse_core.measures.names import estimated_by, parse_measure, parse_measures
from poolhouse_core.measures.rankings import Rankings

__all__ = [
    "Family",
    "Measure",
    "Rankings",
    "catalogue",
    "estimated_by",
    "parse_measure",
    "parse_measures",
    "sections",
]
