"""A family is a measure before its parameters are chosen: P, of which P@10 is a member."""

import inspect
import pkgutil
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from poolhouse_core.measures.hits import Values
from poolhouse_core.measures.parameters import PARAMETERS

USUAL_CUTOFFS = "5,10,15,20,30,100,200,500,1000"


@dataclass(frozen=True)
class Trec:
    """A name in trec_eval. What follows its dot sets `parameter`.

    With `each`, the default list, every item of a list is a measure of its own: P.5,10.
    """

    name: str
    parameter: str | None = None
    each: str | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Family:
    """`compute` takes Rankings and then the family's own parameters, by their names.

    Any family also takes `rel`, `judged_only` and a cutoff, where they have a meaning; those
    are applied to the rankings first.
    """

    compute: Callable[..., Values]
    title: str
    # One sentence, in which {cutoff} and the like stand for the parameters.
    template: str
    # In the style of ir_measures; the first is the usual one.
    names: tuple[str, ...] = ()
    trec: tuple[Trec, ...] = ()
    example: str
    citation: str = ""
    summary: Literal["mean", "sum", "geometric mean"] = "mean"
    summary_only: bool = False
    is_set_measure: bool = False
    needs_collection_size: bool = False
    higher_is_better: bool = True
    uses_threshold: bool = True
    uses_run: bool = True
    # Whether it tells documents graded 0 or less from those that the qrels do not list.
    reads_every_grade: bool = False
    # If it reads the strata of sampled qrels, the name of the family whose values it estimates.
    estimates: str = ""

    def __reduce__(self) -> tuple[object, ...]:
        # Families are compared by identity, so a pickle names one rather than copying it.
        return pkgutil.resolve_name, (f"{self.compute.__module__}:{self.compute.__name__}",)

    @cached_property
    def own_parameters(self) -> Mapping[str, inspect.Parameter]:
        return dict(list(inspect.signature(self.compute).parameters.items())[1:])

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        general = ["rel"] * self.uses_threshold + ["cutoff", "judged_only"] * self.uses_run
        return tuple(dict.fromkeys([*self.own_parameters, *general]))

    @property
    def spellings(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*self.names, *(trec.name for trec in self.trec)]))

    @property
    def explanation(self) -> str:
        return self.template.format_map({name: p.symbol for name, p in PARAMETERS.items()})

    def defaults(self) -> dict[str, Hashable]:
        own = self.own_parameters.values()
        return {p.name: p.default for p in own if p.default is not p.empty}


def family(title: str, template: str, **facts: Any) -> Callable[[Callable[..., Values]], Family]:
    return lambda compute: Family(compute=compute, title=title, template=template, **facts)
