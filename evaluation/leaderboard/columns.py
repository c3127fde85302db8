"""The leaderboard's measures, and those that say how far each can be trusted."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from campaigns.configure import configure_campaign
from campaigns.models import Campaign
from campaigns.refusal import Refusal
from evaluation.leaderboard.filters import alphabetical
from evaluation.measures import Measure, parse_measure, parse_measures
from evaluation.measures.hits import Floats
from evaluation.models import Release
from evaluation.releases import sample_at
from pooling.models import Run

USUAL_MEASURES = ("AP", "nDCG@10", "P@10", "R@100", "R@1000", "SetP", "SetR", "SetF", "Judged@10")
ESTIMATES = ("xinfAP", "infNDCG")
MOST_MEASURES = 30
# Pools seldom go deeper, so below this rank every run would look equally unjudged.
DEEPEST_COVERAGE = 100
WHOLE_COVERAGE = parse_measure("Judged")


def leaderboard_measures(
    campaign: Campaign, names: Sequence[str] = (), release: Release | None = None
) -> list[Measure]:
    """A sampled campaign leads with estimates, unless its organizers have placed one themselves."""
    measures = parse_measures(names or campaign.measures or USUAL_MEASURES)
    if names or any(each.is_estimate for each in measures) or not sample_at(campaign, release):
        return measures
    return parse_measures(ESTIMATES) + measures


def choose_measures(*, campaign: Campaign, names: Sequence[str]) -> None:
    """Set the leaderboard's columns; the first one ranks it. No names bring the usual ones back."""
    distinct: dict[object, Measure] = {}
    for measure in parse_measures(names):
        distinct.setdefault(measure.meaning, measure)
    measures = list(distinct.values())
    if len(measures) > MOST_MEASURES:
        raise Refusal(
            f"That is {len(measures)} measures, and a leaderboard holds {MOST_MEASURES}. "
            "Choose fewer; `poolhouse export NAME leaderboard -m` takes any number."
        )
    for measure in measures:
        is_new = measure.name not in campaign.measures
        if is_new and measure.needs_collection_size and not campaign.collection_size:
            raise Refusal(f"{measure.name} needs the collection's size. Set that first.")
    configure_campaign(campaign=campaign, measures=[measure.name for measure in measures])


def best_first(measure: Measure, scores: Floats, runs: Sequence[Run]) -> list[int]:
    """The runs' places in the list, best first, and those without a score last."""
    # Ties fall by the name shown: the order of upload could give anonymous teams away.
    by_name = sorted(range(len(runs)), key=lambda place: alphabetical(runs[place].name))
    values = scores[by_name].round(10)
    order = np.argsort(-values if measure.higher_is_better else values, kind="stable")
    return [by_name[row] for row in order.tolist()]


def is_coverage(measure: Measure) -> bool:
    """Such a measure describes the judging, so no run is best at it."""
    return measure.family.names[:1] in (("Judged",), ("Unjudged",))


def coverage_depth(measure: Measure) -> int:
    given: dict[str, Any] = dict(measure.arguments)
    return int(min(given.get("cutoff", DEEPEST_COVERAGE), DEEPEST_COVERAGE))


def coverage_of(measure: Measure) -> Measure:
    """The judged share of the ranks that this measure reads."""
    return parse_measure(f"Judged@{coverage_depth(measure)}")


def headroom_of(measure: Measure) -> Measure | None:
    """For P@k, what it would gain if every unjudged document were relevant."""
    given = dict(measure.arguments)
    if measure.family.names[:1] != ("P",) or given.get("judged_only"):
        return None
    return parse_measure(f"Unjudged@{given['cutoff']}")
