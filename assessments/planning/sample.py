"""Previewing a stratified sample, and making it the campaign's pool. No judgment is changed."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import polars as pl

from assessments.judgments.qrels import firm_grades
from assessments.planning.cost import Costs, Pace, pace_of
from campaigns.documents.stored import text_digests
from campaigns.models import Campaign
from campaigns.storage.database import writing
from poolhouse_core.refusal import Refusal
from poolhouse_core.report import Progress, Report, counted, unwatched
from pooling.models import BY_SAMPLE, Pool
from pooling.pools.build import PooledRuns, pooled_runs, replace_pool
from pooling.sampling.design import KNOWN, NO_PAIRS, PAIR, USUAL_STRATA, Design, draw, population
from pooling.sampling.store import current_sample, frame_of, store_frame


@dataclass(frozen=True)
class StratumCost:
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
    sources: PooledRuns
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
    def costs(self) -> list[StratumCost]:
        """Each stratum's, then the total."""
        costs = Costs(self.campaign, list(self.sources.topics), self.design.depth, self.graded)
        sampled = self.pairs.filter("drawn")
        sampled = sampled.with_columns(owed=costs.owed(costs.places_of_rows(sampled)))
        pairs = pl.concat([sampled, self.pairs.filter(drawn=False)], how="diagonal")

        def cost(ranks: str, percent: float | None, part: pl.DataFrame) -> StratumCost:
            drawn = part.filter("drawn")
            to_make = round(drawn["owed"].sum())
            return StratumCost(
                ranks, percent, part.height, drawn.height, to_make, self.pace.hours(to_make)
            )

        return [
            *[cost("Already graded", None, pairs.filter(stratum=KNOWN))] * bool(self.known),
            *(
                cost(stratum.ranks, stratum.percent, pairs.filter(stratum=number))
                for number, stratum in enumerate(self.design.strata, 1)
            ),
            cost("All", None, pairs),
        ]


def plan_sample(campaign: Campaign, design: Design, uses_earlier_grades: bool) -> SamplePlan:
    """A pair graded before it could be drawn goes in stratum 0, and needs no estimate.

    One graded since stays in its stratum. It may have been graded because it was drawn, and without
    it the rest of the stratum would not be a random sample.
    """
    sources = pooled_runs(campaign, design.runs_per_team)
    graded = firm_grades(campaign)
    earlier, before = NO_PAIRS, current_sample(campaign)
    if before and not before.imported and before.seed == design.seed:
        earlier = frame_of(before).filter(pl.col("stratum").ne_missing(KNOWN)).select(PAIR)
    known = graded.join(earlier, on=PAIR, how="anti") if uses_earlier_grades else NO_PAIRS
    pairs = draw(population(sources.topics, design.depth), design, known)
    if pairs.is_empty():
        raise Refusal("These runs return nothing for the campaign's topics. Pool more runs.")
    return SamplePlan(campaign, design, uses_earlier_grades, sources, pairs, earlier, graded)


def current_choices(campaign: Campaign) -> dict[str, Any]:
    """The arguments of `take_sample` that would draw the present sample again, or a usual one."""
    sample, pool = current_sample(campaign), Pool.objects.filter(campaign=campaign).first()
    sample = None if sample and sample.imported else sample
    return {
        "strata": sample.strata if sample else USUAL_STRATA,
        "seed": sample.seed if sample else campaign.seed,
        "runs_per_team": pool and pool.runs_per_team,
        "uses_earlier_grades": sample.uses_earlier_grades if sample else True,
    }


def take_sample(
    *,
    campaign: Campaign,
    strata: str,
    seed: int,
    runs_per_team: int | None = None,
    uses_earlier_grades: bool = True,
    progress: Progress = unwatched,
) -> Report:
    """The sample replaces the pool that was built before."""
    design = Design.of(strata, seed, runs_per_team)
    progress("Drawing the sample")
    plan = plan_sample(campaign, design, uses_earlier_grades)
    frame_blob = store_frame(campaign, plan.frame)
    drawn = plan.pairs.filter("drawn").select(*PAIR, pl.lit(BY_SAMPLE), "best_rank").rows()
    progress(f"Storing {counted(len(drawn), 'pair')}")
    with writing(campaign):
        campaign.samples.create(
            strata=design.written,
            seed=seed,
            runs_per_team=runs_per_team,
            uses_earlier_grades=uses_earlier_grades,
            frame_blob=frame_blob,
        )
        fields = {"strategy": BY_SAMPLE, "depth": design.depth, "runs_per_team": runs_per_team}
        added, notes = replace_pool(campaign, plan.sources, drawn, None, **fields)
    summary = (
        f"The sample has {plan.pairs['drawn'].sum():,} of the {counted(plan.pairs.height, 'pair')} "
        f"to depth {design.depth}, with seed {seed}; {added:,} {'is' if added == 1 else 'are'} new."
    )
    return Report(summary, notes=list(dict.fromkeys(notes + plan_notes(plan))))


def plan_notes(plan: SamplePlan) -> list[str]:
    notes = []
    if plan.sources.left_out:
        notes.append(f"Left out for their priority: {counted(plan.sources.left_out, 'run')}.")
    if plan.known:
        notes.append(
            f"Graded before the draw, and so counted in full as stratum 0: "
            f"{counted(plan.known, 'pair')}. The rates apply to the rest."
        )
    if unused := plan.unused:
        notes.append(
            f"Graded but not drawn, and so left out of the estimates: {counted(unused, 'pair')}."
        )
    ungraded = plan.pairs.filter("drawn").join(plan.graded, on=PAIR, how="anti")
    if not plan.uses_earlier_grades and 0 < ungraded.height < plan.pairs["drawn"].sum():
        notes.append(
            f"Earlier grades cover part of the sample and miss {counted(ungraded.height, 'pair')}. "
            "Unless that part is random, the estimates are biased until those are judged."
        )
    documents = set(ungraded["document"])
    if without_text := len(documents) - len(text_digests(plan.campaign, documents)):
        notes.append(
            f"No text is stored for {counted(without_text, 'drawn document')}. Estimates take "
            "those never judged to be like the rest of their stratum."
        )
    return notes
