"""Previewing a pool, building it, and starting an adaptive one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import polars as pl
from django.db.models import Exists, OuterRef, Q, QuerySet, Value

from assessments.judgments.qrels import firm_grades
from assessments.models import Judgment
from assessments.planning.adaptive_state import budget_use, current_state
from assessments.planning.cost import PAIR_VALUES, Costs, pace_of, readable_codes
from assessments.queue.adaptive import top_up_topics
from campaigns.models import Campaign
from poolhouse_core.report import Progress, Report, unwatched
from pooling.models import PoolEntry
from pooling.pools.build import build_pool, describe, pooled_runs
from pooling.pools.selection import PoolSpec, select
from pooling.runs.encoding import Codes
from pooling.runs.store import load_runs
from pooling.strategies import BY_DEPTH, adaptive_names, strategy

USUAL_DEPTHS = (1, 5, 10, 20, 50, 100)


def make_pool(*, campaign: Campaign, progress: Progress = unwatched, **spec_fields: Any) -> Report:
    """Build the pool of a PoolSpec's fields, and start its strategy if that is adaptive."""
    if not strategy(spec_fields.get("strategy", BY_DEPTH)).adaptive:
        return build_pool(campaign=campaign, progress=progress, **spec_fields)
    spent, readable = spent_entries(campaign), partial(readable_codes, campaign)
    report = build_pool(
        campaign=campaign, keep=spent, readable=readable, progress=progress, **spec_fields
    )
    progress("Choosing the first documents")
    top_up_topics(campaign)
    if state := current_state(campaign):
        report.notes += budget_use(state).notes
    return report


def spent_entries(campaign: Campaign) -> QuerySet[PoolEntry]:
    """What people have judged, or a strategy has chosen, stays in an adaptive pool as spent."""
    judged = Judgment.objects.filter(
        topic=OuterRef("topic"),
        document=OuterRef("document"),
        made_here=True,
        purpose=Judgment.Purpose.REAL,
    )
    entries = PoolEntry.objects.filter(topic__campaign=campaign)
    return entries.filter(Q(reason__in=adaptive_names()) | Exists(judged))


@dataclass(frozen=True)
class PoolPreview:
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


def preview(campaign: Campaign, specs: Sequence[PoolSpec]) -> list[PoolPreview]:
    """The specs must agree on the runs to pool."""
    topics = pooled_runs(campaign, specs[0].runs_per_team).topics
    selections = [select(spec, topics, partial(readable_codes, campaign)) for spec in specs]
    deepest = max(chosen.depth for chosen in selections)
    costs = Costs(campaign, list(topics), deepest, firm_grades(campaign))
    previews, pace = [], pace_of(campaign)
    for spec, chosen in zip(specs, selections, strict=True):
        known = chosen.codes
        if strategy(spec.strategy).adaptive:
            known = _with_spent(campaign, known)
        to_come = max(chosen.final_size - sum(map(len, known.values())), 0)
        places = costs.places(known)
        to_make = round(costs.owed(places).sum() + to_come * pace.judgments_per_pair)
        previews.append(
            PoolPreview(
                describe(spec, chosen),
                chosen.depth,
                chosen.final_size,
                round(chosen.final_size / len(topics)),
                to_make,
                pace.hours(to_make),
                costs.waiting_for_text(places),
                [(key, chosen.whole_depths[key], len(chosen.codes[key])) for key in topics],
            )
        )
    return previews


def preview_depths(campaign: Campaign, spec: PoolSpec) -> list[PoolPreview]:
    """The usual depths, and the spec's own."""
    depths = sorted({*USUAL_DEPTHS, spec.depth or 1})
    return preview(campaign, [replace(spec, depth=depth) for depth in depths])


def _with_spent(campaign: Campaign, codes: dict[str, Codes]) -> dict[str, Codes]:
    rows = list(spent_entries(campaign).values_list("topic__key", "document", Value(1)))
    marks = load_runs(campaign)[1].grades(
        pl.DataFrame(rows, PAIR_VALUES, orient="row"), list(codes)
    )
    return {
        key: np.union1d(codes[key], np.flatnonzero(marked > 0))
        for key, marked in zip(codes, marks, strict=True)
    }
