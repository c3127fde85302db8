"""Poolhouse: pool runs, judge documents and score search systems.

>>> import poolhouse
>>> poolhouse.evaluate({"q1": {"a": 1}}, {"q1": {"a": 0.2, "b": 0.9}}, ["AP", "P@2"]).means
{'AP': 0.5, 'P@2': 0.5}
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from poolhouse.library import Evaluator, MismatchWarning, Results, compare, evaluate, pool
    from poolhouse_core.formats.options import ReadOptions
    from poolhouse_core.refusal import Refusal
    from poolhouse_core.scorer import RunScores
    from poolhouse_core.statistics.comparison import Comparison
    from poolhouse_core.statistics.results import Comparisons

# Loaded on first use: the site and every command import this package too.
_HOMES = {
    "Comparison": "poolhouse_core.statistics.comparison",
    "Comparisons": "poolhouse_core.statistics.results",
    "Evaluator": "poolhouse.library",
    "MismatchWarning": "poolhouse.library",
    "ReadOptions": "poolhouse_core.formats.options",
    "Refusal": "poolhouse_core.refusal",
    "Results": "poolhouse.library",
    "RunScores": "poolhouse_core.scorer",
    "compare": "poolhouse.library",
    "evaluate": "poolhouse.library",
    "pool": "poolhouse.library",
}
__all__ = [
    "Comparison",
    "Comparisons",
    "Evaluator",
    "MismatchWarning",
    "ReadOptions",
    "Refusal",
    "Results",
    "RunScores",
    "compare",
    "evaluate",
    "pool",
]

if not TYPE_CHECKING:

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'poolhouse' has no attribute {name!r}")
        return getattr(importlib.import_module(_HOMES[name]), name)

    def __dir__():
        return [*globals(), *__all__]
