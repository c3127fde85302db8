"""Which measures the leaderboard shows, and ordering runs by one."""

from collections.abc import Sequence

import numpy as np

from campaigns.lifecycle import configure_campaign
from campaigns.models import Campaign
from evaluation.leaderboard.filters import Filters, alphabetical
from evaluation.models import Release
from evaluation.releases.store import sample_at
from poolhouse_core.measures import Measure, parse_measures
from poolhouse_core.measures.hits import Floats
from poolhouse_core.refusal import Refusal
from pooling.models import Run

USUAL_MEASURES = ("AP", "nDCG@10", "P@10", "R@100", "R@1000", "SetP", "SetR", "SetF", "Judged@10")
# Those of them that fit a laptop's screen. Unranked sets have only the set measures.
MAIN_MEASURES, SET_MEASURES = ("AP", "nDCG@10", "P@10", "R@100"), ("SetP", "SetR", "SetF")
ESTIMATES = ("xinfAP", "infNDCG")
MOST_MEASURES = 30


def leaderboard_measures(
    campaign: Campaign, release: Release | None, names: Sequence[str] = ()
) -> list[Measure]:
    """A sampled campaign leads with estimates, unless its organizers have placed one themselves."""
    measures = parse_measures(names or campaign.measures or USUAL_MEASURES)
    if names or any(each.is_estimate for each in measures) or not sample_at(campaign, release):
        return measures
    return parse_measures(ESTIMATES) + measures


def main_measures(campaign: Campaign, measures: list[Measure], filters: Filters) -> list[Measure]:
    """What the page shows unless asked for all. Measures that organizers chose all stay."""
    if campaign.measures:
        return measures
    has_sets = campaign.runs.filter(withdrawn=False, ranked=False).exists()
    names = (*ESTIMATES, *MAIN_MEASURES, *SET_MEASURES * has_sets)
    return [each for each in measures if each.name in names or filters.sorts_by(each)]


def choose_measures(*, campaign: Campaign, names: Sequence[str]) -> None:
    """Set the leaderboard's columns; the first one ranks it. No names restore the defaults."""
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
    # Ties are broken by the name shown: the order of upload could give anonymous teams away.
    by_name = sorted(range(len(runs)), key=lambda place: alphabetical(runs[place].name))
    values = scores[by_name].round(10)
    order = np.argsort(-values if measure.higher_is_better else values, kind="stable")
    return [by_name[row] for row in order.tolist()]
