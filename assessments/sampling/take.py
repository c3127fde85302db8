"""Drawing a sample and queueing it. No judgment is ever touched."""

from typing import Any

import polars as pl

from assessments.sampling.plan import SamplePlan, plan_sample
from campaigns.database import writing
from campaigns.documents import text_digests
from campaigns.models import Campaign
from campaigns.report import Progress, Report, counted, unwatched
from pooling.build import replace_pool
from pooling.models import Pool
from pooling.models.pool import BY_SAMPLE
from pooling.sampling.design import USUAL_STRATA, Design
from pooling.sampling.draw import PAIR
from pooling.sampling.store import current_sample, store_frame


def standing_choices(campaign: Campaign) -> dict[str, Any]:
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
