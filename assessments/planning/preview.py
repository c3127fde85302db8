"""The size and cost of a pool that is not built yet."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import polars as pl
from django.db.models import Value

from assessments.planning.cost import PAIRS_WITH_A_NUMBER, Costs, readable_codes
from assessments.planning.make import spent_entries
from assessments.planning.pace import pace_of
from campaigns.models import Campaign
from pooling.build import describe, sources_of
from pooling.encoding import Codes
from pooling.recipe import Recipe
from pooling.selection import select
from pooling.store import load_runs
from pooling.strategies import strategy

USUAL_DEPTHS = (1, 5, 10, 20, 50, 100)


@dataclass(frozen=True)
class Preview:
    description: str
    depth: int
    pairs: int
    a_topic: int
    # Judgments, allowing for the overlap, for copies and for the grades that are already there.
    to_make: int
    hours: float
    # Pairs that nobody would be shown until their text is stored.
    without_text: int
    # Per topic: its id, the depth to which every run is pooled, and the pairs pooled at once.
    topics: list[tuple[str, int, int]]


def preview(campaign: Campaign, recipes: Sequence[Recipe]) -> list[Preview]:
    """The recipes must agree on the runs to pool."""
    topics = sources_of(campaign, recipes[0].runs_per_team).topics
    selections = [select(recipe, topics, partial(readable_codes, campaign)) for recipe in recipes]
    costs = Costs(campaign, list(topics), max(chosen.depth for chosen in selections))
    previews, pace = [], pace_of(campaign)
    for recipe, chosen in zip(recipes, selections, strict=True):
        known = chosen.codes
        if strategy(recipe.strategy).adaptive:
            known = _with_spent(campaign, known)
        to_come = max(chosen.final_size - sum(map(len, known.values())), 0)
        to_make = round(
            sum(costs.owed(key, codes).sum() for key, codes in known.items())
            + to_come * pace.judgments_a_pair
        )
        previews.append(
            Preview(
                describe(recipe, chosen),
                chosen.depth,
                chosen.final_size,
                round(chosen.final_size / len(topics)),
                to_make,
                pace.hours(to_make),
                sum(costs.waiting_for_text(key, codes) for key, codes in known.items()),
                [(key, chosen.whole_depths[key], len(chosen.codes[key])) for key in topics],
            )
        )
    return previews


def preview_depths(campaign: Campaign, recipe: Recipe) -> list[Preview]:
    """The usual depths, and the recipe's own."""
    depths = sorted({*USUAL_DEPTHS, recipe.depth or 1})
    return preview(campaign, [replace(recipe, depth=depth) for depth in depths])


def _with_spent(campaign: Campaign, codes: dict[str, Codes]) -> dict[str, Codes]:
    rows = list(spent_entries(campaign).values_list("topic__key", "document", Value(1)))
    marks = load_runs(campaign)[1].grades(
        pl.DataFrame(rows, PAIRS_WITH_A_NUMBER, orient="row"), list(codes)
    )
    return {
        key: np.union1d(codes[key], np.flatnonzero(marked > 0))
        for key, marked in zip(codes, marks, strict=True)
    }
