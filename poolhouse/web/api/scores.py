import math
from collections.abc import Sequence
from typing import Any

from django.http import Http404, HttpRequest
from ninja import Field, Path, Query, Router, Schema
from ninja.pagination import LimitOffsetPagination

from campaigns.people.access import May
from evaluation.leaderboard.filters import Filters
from evaluation.leaderboard.measures import leaderboard_measures
from evaluation.leaderboard.table import rank_runs
from evaluation.reports.comparison import compare_scores
from evaluation.scores.context import ScoreContext, readable_release, scores_context
from evaluation.scores.topic_choice import TopicChoice
from evaluation.scores.winners import winner_note
from poolhouse.web.access import authorize
from poolhouse.web.leaderboard.choices import readable_measure
from poolhouse_core.refusal import Refusal
from poolhouse_core.statistics.comparison import Comparison
from poolhouse_core.statistics.method import Method

router = Router(tags=["scores"])

MOST_MEASURES = 40


class AtRelease(LimitOffsetPagination.Input):
    release: str | None = Field(None, description="Organizers may name any release.")


class OverTopics(AtRelease):
    topics: str = Field("", description="Only these topics, as in 401-410,415.")
    segment: str = Field("", description="Only the topics of a segment, as in device=mobile.")
    weighted: bool = Field(False, description="Count each topic by its weight.")


class Scoring(OverTopics):
    measure: list[str] = Field([], description="By default, the leaderboard's.")


class Comparing(OverTopics):
    run: list[int] = Field(min_length=2, description="Run ids. Every pair is tested, in order.")
    measure: str = Field("", description="By default, the leaderboard's first.")
    test: str = Field(Method.test, description="t, randomization or tukey")
    correction: str = Field(Method.correction, description="holm, bonferroni or none.")
    alpha: float = Field(Method.alpha, description="The significance level.")
    trials: int = Field(Method.trials, description="For the randomized tests.")
    seed: int = Field(Method.seed, description="For the randomized tests.")


class Page(Schema):
    count: int
    release: str | None = Field(description="The release that was read; null for the live qrels.")
    provisional: bool = Field(description="Whether more judging could change this answer.")
    caveats: list[str] = Field(description="Warnings to show wherever these scores are used.")


class RunScoresOut(Schema):
    id: int = Field(description="The run's id.")
    run: str = Field(description="Its name.")
    team: str | None = Field(description="Its team's name.")
    scores: dict[str, float | None] = Field(description="By measure; null where it has none.")
    judged: float | None = Field(
        description="The judged share of the results that the first measure uses."
    )
    needs_judging: bool = Field(
        description="Whether unjudged results could change how it compares with the best."
    )


class TopicScores(Schema):
    topic: str = Field(description="The topic's id.")
    scores: dict[str, float | None] = Field(description="By measure; null where it has none.")


class Leaderboard(Page):
    items: list[RunScoresOut]


class PerTopic(Page):
    items: list[TopicScores]


class ComparisonsOut(Page):
    items: list[Comparison]


@router.get("/scores", response=Leaderboard)
def list_scores(request: HttpRequest, slug: Path[str], query: Query[Scoring]) -> dict[str, Any]:
    """The leaderboard, best first by the first measure."""
    leaderboard = rank_runs(
        _scoring(request, slug, query), Filters(**vars(TopicChoice.of(vars(query))))
    )
    first = leaderboard.ranking
    rows = [
        {
            "id": run.pk,
            "run": run.name,
            "team": run.team.name if run.team else None,
            "scores": {
                each.measure.name: _number(each.values[row]) for each in leaderboard.columns
            },
            "judged": _number(first.judged[row]),
            "needs_judging": first.verdicts[row] == "needs_judging",
        }
        for row, run in enumerate(leaderboard.runs)
    ]
    page = _page(leaderboard.scoring, rows, query)
    return page | {"caveats": page["caveats"] + leaderboard.winner_note}


@router.get("/runs/{int:run_id}/scores", response=PerTopic)
def list_topic_scores(
    request: HttpRequest, slug: Path[str], run_id: int, query: Query[Scoring]
) -> dict[str, Any]:
    scoring = _scoring(request, slug, query).over(TopicChoice.of(vars(query)))
    scores, (place,) = scoring.scores, _places(scoring, [run_id])
    ranked = scores.runs[place].ranked
    rows = [
        {
            "topic": topic,
            "scores": {
                measure.name: _number(scores.per_topic[measure][place, number])
                if ranked or measure.is_set_measure
                else None
                for measure in scoring.measures
            },
        }
        for number, topic in enumerate(scores.topics)
    ]
    return _page(scoring, rows, query)


@router.get("/comparisons", response=ComparisonsOut)
def compare(request: HttpRequest, slug: Path[str], query: Query[Comparing]) -> dict[str, Any]:
    """Significance tests. A difference is run_a's mean minus run_b's."""
    access = authorize(request, slug, May.READ_SCORES)
    release = readable_release(access, query.release)
    measure, _ = readable_measure(access, release, query.measure)
    method = Method(**query.model_dump(include={"test", "correction", "alpha", "trials", "seed"}))
    if len(set(query.run)) < len(query.run):
        raise Refusal("Name each run once.")
    scoring = scores_context(access, release, [measure])
    scoring = scoring.over(TopicChoice.of(vars(query)))
    places = _places(scoring, query.run)
    rows = compare_scores(scoring, places, measure, method)
    page = _page(scoring, list(rows), query)
    provisional = scoring.provisional or bool(rows.needing_judging)
    caveats = scoring.caveats + rows.caveats + winner_note(scoring, measure, places)
    return page | {"provisional": provisional, "caveats": caveats}


def _scoring(request: HttpRequest, slug: str, query: Scoring) -> ScoreContext:
    access = authorize(request, slug, May.READ_SCORES)
    release = readable_release(access, query.release)
    measures = leaderboard_measures(access.campaign, release, query.measure)
    if query.measure and len(measures) > MOST_MEASURES:
        raise Refusal(f"Ask for at most {MOST_MEASURES} measures at a time.")
    if query.measure:
        # This refuses a measure that is not published, except to an organizer.
        for measure in measures:
            readable_measure(access, release, measure.name)
    return scores_context(access, release, measures)


def _places(scoring: ScoreContext, run_ids: Sequence[int]) -> list[int]:
    places = {run.pk: place for place, run in enumerate(scoring.scores.runs)}
    if not places.keys() >= set(run_ids):
        raise Http404
    return [places[run_id] for run_id in run_ids]


def _page(scoring: ScoreContext, rows: Sequence[object], query: AtRelease) -> dict[str, Any]:
    return {
        "count": len(rows),
        "items": rows[query.offset : query.offset + query.limit],
        "release": scoring.release.name if scoring.release else None,
        "provisional": scoring.provisional,
        "caveats": scoring.caveats,
    }


def _number(value: float) -> float | None:
    return None if math.isnan(value) else float(value)
