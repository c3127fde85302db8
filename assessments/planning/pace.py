"""Turning hours into judgments, and judgments into pairs."""

import math
from dataclasses import dataclass
from typing import Any

from assessments.adaptive.budget import judgments_a_pair
from assessments.progress import summary
from assessments.queue.state import plan_of
from campaigns.models import Campaign
from campaigns.refusal import Refusal
from pooling.build import sources_of
from pooling.models import Pool
from pooling.recipe import Recipe
from pooling.strategies import BY_DEPTH, strategy

ASSUMED_SECONDS = 30.0
IN_ALL, A_TOPIC, HOURS = "judgments", "a-topic", "hours"


@dataclass(frozen=True)
class Pace:
    seconds: float
    measured: bool
    judgments_a_pair: float

    def hours(self, judgments: float) -> float:
        return judgments * self.seconds / 3600

    def __str__(self) -> str:
        basis = "this campaign's median" if self.measured else "assumed until judging has begun"
        overlap = f", and {self.judgments_a_pair:g} judgments a pair" * (self.judgments_a_pair > 1)
        return f"Hours are at {round(self.seconds, 1):g} seconds a judgment ({basis}){overlap}."


def pace_of(campaign: Campaign) -> Pace:
    measured = summary(campaign).median_seconds
    return Pace(measured or ASSUMED_SECONDS, bool(measured), judgments_a_pair(plan_of(campaign)))


def recipe_for(
    campaign: Campaign, *, amount: float | None = None, unit: str = IN_ALL, **asked: Any
) -> Recipe:
    """A Recipe of the fields `asked`, with a budget of `amount` in this unit."""
    pace, budget = pace_of(campaign), None
    if amount is not None:
        if unit == A_TOPIC:
            amount *= len(sources_of(campaign).topics)
        elif unit == HOURS:
            amount /= pace.hours(1)
        if not math.isfinite(amount):
            raise Refusal("The budget must be a number.")
        budget = int(round(amount, 6))
    pool = Pool.objects.filter(campaign=campaign).first()
    goes_on = pool and pool.adaptive and strategy(asked.get("strategy", BY_DEPTH)).adaptive
    if pool and goes_on and asked.get("warm_up") is None:
        # A warm-up worked out afresh could be deeper, and overspend a budget that is mostly used.
        asked["warm_up"] = min(pool.warm_up, asked.get("depth") or pool.warm_up)
    return Recipe(budget=budget, judgments_a_pair=pace.judgments_a_pair, **asked)
