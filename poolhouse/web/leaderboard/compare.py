"""Comparing runs: the page, its charts, and one topic side by side."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.http import urlencode

from campaigns.people.access import May
from campaigns.storage.cache import Cache
from evaluation.leaderboard.measures import best_first
from evaluation.reports.comparison import (
    READERS_RUNS,
    ChosenRuns,
    Curves,
    check_comparison,
    compare_scores,
    comparison_table,
    require_scores,
)
from evaluation.reports.latex import latex_document
from evaluation.reports.run import CURVE
from evaluation.reports.two_runs import SideBySide, TwoRuns
from evaluation.scores.context import ScoreContext, read_scores
from evaluation.scores.headings import figure, heading
from evaluation.scores.topic_choice import TopicChoice
from poolhouse.web.access import authorize
from poolhouse.web.downloads import download, score_chart, score_table
from poolhouse.web.leaderboard.choices import chosen_measure, chosen_method, chosen_runs
from poolhouse.web.leaderboard.overlap import show_overlap
from poolhouse_core.measures import Measure
from poolhouse_core.measures.coverage import coverage_depth
from poolhouse_core.refusal import Refusal
from poolhouse_core.statistics.method import TESTS, Method
from poolhouse_core.statistics.results import COLUMNS, Comparisons, verdict
from poolhouse_core.tables import Table

PAIRS_PER_PAGE = 50
# Tests that take more work than this, about 50 ms, load after the page.
QUICK_WORK = 6_000_000
CORRECTIONS = {"holm": "Holm", "bonferroni": "Bonferroni", "none": "None"}
# Its lock also makes slow tests take turns, so that they cannot crowd out other pages.
_slow_tests: Cache[Comparisons] = Cache(size=8)

RANKS_PER_PAGE = 50
MOST_DECIDING = 10


def compare(request: HttpRequest, slug: str) -> HttpResponseBase:
    access = authorize(request, slug, May.READ_SCORES)
    measure, offered = chosen_measure(access, request.GET)
    method = chosen_method(request.GET)
    scoring = read_scores(request, access, [measure, *CURVE]).over(TopicChoice.of(request.GET))
    scores = scoring.scores
    context: dict[str, Any] = {"scoring": scoring, "measure": measure, "measures": offered}
    if len(scores.runs) > 1 and not scores.topics and access.allows(May.READ_RANKINGS):
        return show_overlap(request, slug)
    if (len(scores.runs) < 2 or not scores.topics) and "format" not in request.GET:
        return render(request, "leaderboard/compare/empty_page.html", context)
    chosen = chosen_runs(scores, measure, request.GET)
    if (format := request.GET.get("format")) in ("latex", "latex-table"):
        results = _tested(scoring, measure, method, chosen)
        source = comparison_table(scoring, measure, chosen.places, results)
        source = latex_document(source) if format == "latex" else source
        return download([source], f"{scoring.file_stem('comparison')}.tex")
    if format:
        name = request.GET.get("table", "tests")
        table = _table(name, scoring, measure, method, chosen)
        return score_table(scoring, table, format, scoring.file_stem(f"comparison-{name}"))
    context |= _form(scoring, measure, method, chosen)
    try:
        work = check_comparison(scoring, chosen.places, measure, method, chosen.baseline)
        if work <= QUICK_WORK or request.htmx or "wait" in request.GET:  # type: ignore[attr-defined]
            context |= _results(request, scoring, measure, method, chosen)
    except Refusal as refusal:
        context["refusal"] = refusal
    else:
        two_runs, curves = TwoRuns(scoring, measure, chosen.pair), Curves(scores, chosen)
        pair = {"a": two_runs.a.pk, "b": two_runs.b.pk, "measure": measure.name}
        context |= {
            "two_runs": two_runs,
            "curves": curves,
            "pair_query": _query(scoring, pair),
            "curves_query": _query(scoring, pair | {"run": [run.pk for run in curves.runs]}),
        }
    return render(request, "leaderboard/compare/page.html", context)


def draw_differences(request: HttpRequest, slug: str) -> HttpResponse:
    scoring, measure = _scoring(request, slug, [])
    two_runs = TwoRuns(scoring, measure, _chosen(request, scoring, measure).pair)
    name = scoring.file_stem("differences")
    return score_chart(request, scoring, lambda: two_runs.draw, name)


def draw_curves(request: HttpRequest, slug: str) -> HttpResponse:
    scoring, measure = _scoring(request, slug, CURVE)
    curves = Curves(scoring.scores, _chosen(request, scoring, measure))
    name = scoring.file_stem("curves")
    return score_chart(request, scoring, curves.chart, name)


def _scoring(
    request: HttpRequest, slug: str, also: Sequence[Measure]
) -> tuple[ScoreContext, Measure]:
    access = authorize(request, slug, May.READ_SCORES)
    measure, _ = chosen_measure(access, request.GET)
    scoring = read_scores(request, access, [measure, *also])
    return scoring.over(TopicChoice.of(request.GET)), measure


def _chosen(request: HttpRequest, scoring: ScoreContext, measure: Measure) -> ChosenRuns:
    chosen = chosen_runs(scoring.scores, measure, request.GET)
    require_scores(scoring.scores, chosen.pair, measure)
    return chosen


def _tested(
    scoring: ScoreContext, measure: Measure, method: Method, chosen: ChosenRuns
) -> Comparisons:
    arguments = scoring, chosen.places, measure, method, chosen.baseline
    if check_comparison(*arguments) <= QUICK_WORK:
        return compare_scores(*arguments)
    key = scoring.access.campaign.uid, tuple(chosen.places), measure, method, chosen.baseline
    return _slow_tests.get(key, scoring.version, lambda: compare_scores(*arguments))


def _table(
    name: str, scoring: ScoreContext, measure: Measure, method: Method, chosen: ChosenRuns
) -> Table:
    require_scores(scoring.scores, chosen.pair, measure)
    match name:
        case "tests":
            results = _tested(scoring, measure, method, chosen)
            return Table(COLUMNS, (list(vars(row).values()) for row in results))
        case "topics":
            return TwoRuns(scoring, measure, chosen.pair).table()
        case "curves":
            return Curves(scoring.scores, chosen).table()
    raise Refusal(f"This page has no table {name}. Choose tests, topics or curves.")


def _form(
    scoring: ScoreContext, measure: Measure, method: Method, chosen: ChosenRuns
) -> dict[str, Any]:
    runs, summary = scoring.scores.runs, scoring.scores.summary(measure)
    places = set(chosen.places)
    return {
        "runs": [
            (runs[place], figure(measure, summary[place]), place in places)
            for place in best_first(measure, summary, scoring.scores.runs)
        ],
        "chosen": [runs[place] for place in chosen.places],
        "baseline": None if chosen.baseline is None else runs[chosen.baseline],
        "may_choose_all": scoring.access.allows(May.ORGANIZE) or len(runs) <= READERS_RUNS,
        "method": method,
        "tests": TESTS,
        "corrections": CORRECTIONS,
    }


def _results(
    request: HttpRequest,
    scoring: ScoreContext,
    measure: Measure,
    method: Method,
    chosen: ChosenRuns,
) -> dict[str, Any]:
    results = _tested(scoring, measure, method, chosen)
    runs = scoring.scores.runs
    keys = {run.name: run.pk for run in runs}
    pair = {runs[place].name for place in chosen.pair}
    focus = next((row for row in results if {row.run_a, row.run_b} == pair), results[0])
    page = Paginator(results, PAIRS_PER_PAGE).get_page(request.GET.get("page"))
    return {
        "results": results,
        "focus": focus,
        "decided": sum(row.verdict in ("a_better", "b_better") for row in results),
        "judged_depth": coverage_depth(measure),
        "to_queue": {
            keys[name] for row in results.needing_judging for name in (row.run_a, row.run_b)
        },
        "queue_depth": max((row.judging_depth for row in results.needing_judging), default=0),
        "verdict": verdict(focus, method, heading(measure)),
        "page": page,
        "rows": [(row, keys[row.run_a], keys[row.run_b], row is focus) for row in page],
    }


def _query(scoring: ScoreContext, values: dict[str, Any]) -> str:
    chosen = urlencode(values | scoring.choice.parameters, doseq=True)
    return "&".join(filter(None, [chosen, scoring.query]))


def compare_topic(request: HttpRequest, slug: str) -> HttpResponseBase:
    access = authorize(request, slug, May.READ_RANKINGS)
    measure, offered = chosen_measure(access, request.GET)
    scoring = read_scores(request, access, [measure]).over(TopicChoice.of(request.GET))
    pair = chosen_runs(scoring.scores, measure, request.GET).pair
    require_scores(scoring.scores, pair, measure)
    two_runs = TwoRuns(scoring, measure, pair)
    key = request.GET.get("topic")
    topic = next((each for each in two_runs.topics if key in (each.topic, None)), None)
    if not topic:
        raise Refusal(f"That topic has no {measure.name} here. Go back and choose another.")
    both = SideBySide(scoring, measure, pair, topic.topic)
    if format := request.GET.get("format"):
        return score_table(scoring, both.table(), format, scoring.file_stem("side-by-side"))
    ranks = range(max(map(len, both.rankings)))
    page = Paginator(ranks, RANKS_PER_PAGE).get_page(request.GET.get("page"))
    shown = slice(max(page.start_index() - 1, 0), page.end_index())
    context = {
        "scoring": scoring,
        "measure": measure,
        "measures": offered,
        "two_runs": two_runs,
        "topic": topic,
        "lengths": [len(ranking) for ranking in both.rankings],
        "in_both": both.in_both,
        "deciding": both.shown(each.code for each in both.deciding[:MOST_DECIDING]),
        "more_deciding": max(0, len(both.deciding) - MOST_DECIDING),
        "page": page,
        "rows": list(zip_longest(*(both.shown(ranking[shown]) for ranking in both.rankings))),
    }
    return render(request, "leaderboard/compare/topic.html", context)
