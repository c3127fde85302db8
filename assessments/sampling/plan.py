"""The sample that an organizer's choices would draw, and its cost. Nothing is stored here."""

from dataclasses import dataclass
from functools import cached_property

import polars as pl

from assessments.planning.cost import Costs
from assessments.planning.pace import Pace, pace_of
from assessments.qrels import IS_FIRM, official_qrels
from campaigns.models import Campaign
from campaigns.refusal import Refusal
from pooling.build import Sources, sources_of
from pooling.sampling.design import Design
from pooling.sampling.draw import KNOWN, NO_PAIRS, PAIR, draw, population
from pooling.sampling.store import current_sample, frame_of


@dataclass(frozen=True)
class Cost:
    """Of one stratum, or of them all."""

    ranks: str
    percent: float | None
    pairs: int
    drawn: int
    to_make: int
    hours: float


@dataclass(frozen=True)
class SamplePlan:
    campaign: Campaign
    design: Design
    uses_earlier_grades: bool
    sources: Sources
    # What `draw` returns.
    pairs: pl.DataFrame
    # The frame of the earlier draws with this seed, and the pairs that people or files graded.
    earlier: pl.DataFrame
    graded: pl.DataFrame

    @property
    def frame(self) -> pl.DataFrame:
        gone = self.earlier.join(self.pairs, on=PAIR, how="anti")
        return pl.concat([self.pairs, gone], how="diagonal")

    @property
    def known(self) -> int:
        return self.pairs.filter(stratum=KNOWN).height

    @property
    def unused(self) -> int:
        """Grades that the estimates would leave out."""
        return self.pairs.filter(drawn=False).join(self.graded, on=PAIR, how="semi").height

    @cached_property
    def pace(self) -> Pace:
        return pace_of(self.campaign)

    @cached_property
    def costs(self) -> list[Cost]:
        """Each stratum's, then the total."""
        costs = Costs(self.campaign, list(self.sources.topics), self.design.depth)
        sampled = pl.concat(
            part.with_columns(owed=costs.owed(str(key), part["code"].to_numpy()))
            for (key,), part in self.pairs.filter("drawn").group_by("topic")
        )
        pairs = pl.concat([sampled, self.pairs.filter(drawn=False)], how="diagonal")

        def cost(ranks: str, percent: float | None, part: pl.DataFrame) -> Cost:
            drawn = part.filter("drawn")
            to_make = round(drawn["owed"].sum())
            return Cost(
                ranks, percent, part.height, drawn.height, to_make, self.pace.hours(to_make)
            )

        return [
            *[cost("Graded before", None, pairs.filter(stratum=KNOWN))] * bool(self.known),
            *(
                cost(stratum.ranks, stratum.percent, pairs.filter(stratum=number))
                for number, stratum in enumerate(self.design.strata, 1)
            ),
            cost("All", None, pairs),
        ]


def plan_sample(campaign: Campaign, design: Design, uses_earlier_grades: bool) -> SamplePlan:
    """A pair graded before it held a lot is set apart, so that the draw need not estimate it.

    One graded since is not. It may have been graded because its lot was low, and what it left
    behind would not be a random part of the stratum.
    """
    sources = sources_of(campaign, design.runs_per_team)
    graded = official_qrels(campaign).filter(pl.col("grade") >= 0, IS_FIRM)
    earlier, before = NO_PAIRS, current_sample(campaign)
    if before and not before.imported and before.seed == design.seed:
        earlier = frame_of(before).filter(pl.col("stratum").ne_missing(KNOWN)).select(PAIR)
    known = graded.join(earlier, on=PAIR, how="anti") if uses_earlier_grades else NO_PAIRS
    pairs = draw(population(sources.topics, design.depth), design, known)
    if pairs.is_empty():
        raise Refusal("These runs return nothing for the campaign's topics. Pool more runs.")
    return SamplePlan(campaign, design, uses_earlier_grades, sources, pairs, earlier, graded)
