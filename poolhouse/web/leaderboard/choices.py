"""The measure, test and runs that a page's URL chooses."""

import numpy as np
from django.http import QueryDict

from campaigns.people.access import Access, May
from evaluation.leaderboard.measures import best_first, leaderboard_measures
from evaluation.models import Release
from evaluation.releases.store import collection_size_at
from evaluation.reports.comparison import ChosenRuns
from evaluation.scores.campaign import Scores
from evaluation.scores.context import readable_release
from poolhouse_core.measures import Measure, parse_measure
from poolhouse_core.refusal import Refusal
from poolhouse_core.statistics.method import USUAL_METHOD, Method


def chosen_measure(access: Access, query: QueryDict) -> tuple[Measure, list[Measure]]:
    return readable_measure(
        access, readable_release(access, query.get("release")), query.get("measure")
    )


def readable_measure(
    access: Access, release: Release | None, name: str | None
) -> tuple[Measure, list[Measure]]:
    """The measure, and those to offer. Only an organizer may name one that is not published."""
    campaign = access.campaign
    offered = [
        measure
        for measure in leaderboard_measures(campaign, release)
        if collection_size_at(campaign, release) or not measure.needs_collection_size
    ] or [parse_measure("AP")]
    if not name:
        return offered[0], offered
    measure = parse_measure(name)
    if same := [each for each in offered if each.meaning == measure.meaning]:
        return same[0], offered
    if not access.allows(May.ORGANIZE):
        names = ", ".join(each.name for each in offered)
        raise Refusal(f"{measure.name} is not published here. Choose from {names}.")
    return measure, [*offered, measure]


def chosen_method(query: QueryDict) -> Method:
    numbers = {}
    for name in "trials", "seed":
        try:
            numbers[name] = int(query.get(name) or getattr(USUAL_METHOD, name))
        except ValueError:
            raise Refusal(f"{name} must be a whole number, not {query[name]!r}.") from None
    return Method(
        test=query.get("test") or USUAL_METHOD.test,
        correction=query.get("correction") or USUAL_METHOD.correction,
        trials=numbers["trials"],
        seed=numbers["seed"],
    )


def chosen_runs(scores: Scores, measure: Measure, query: QueryDict) -> ChosenRuns:
    """If fewer than two runs are named, the best of the others are added."""
    if len(scores.runs) < 2 or not scores.topics:
        raise Refusal("There is nothing to compare yet: it takes two runs and some judgments.")
    summary = scores.summary(measure)
    order = best_first(measure, summary, scores.runs)
    keys = [key for key in query.getlist("run") if key != "all"]
    wanted = set(places_of(scores, keys))
    if "all" in query.getlist("run"):
        wanted.update(np.flatnonzero(~np.isnan(summary)).tolist())
    baseline = places_of(scores, [key])[0] if (key := query.get("baseline")) else None
    pair = places_of(scores, [key for name in "ab" if (key := query.get(name))])
    wanted.update(pair, [] if baseline is None else [baseline])
    wanted.update([place for place in order if place not in wanted][: max(0, 2 - len(wanted))])
    places = [place for place in order if place in wanted]
    if len(set(pair)) < 2:
        others = [place for place in places if place != baseline]
        pair = [others[0], others[1] if baseline is None else baseline]
    return ChosenRuns(places, baseline, (pair[0], pair[1]))


def places_of(scores: Scores, keys: list[str]) -> list[int]:
    places = {str(run.pk): place for place, run in enumerate(scores.runs)}
    if not places.keys() >= set(keys):
        raise Refusal("One of those runs is not in this campaign, or was withdrawn. Choose again.")
    return [places[key] for key in keys]
