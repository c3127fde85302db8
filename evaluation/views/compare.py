"""The page that compares runs, and its charts."""

from collections.abc import Sequence
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.http import urlencode

from campaigns.access import May, authorize
from campaigns.memo import Memo
from campaigns.refusal import Refusal
from campaigns.views.download import download
from evaluation.comparing.choices import Chosen, chosen_measure, chosen_method, chosen_runs
from evaluation.comparing.curves import Curves
from evaluation.comparing.duel import Duel
from evaluation.comparing.testing import (
    READERS_RUNS,
    check_comparison,
    compare_scores,
    require_scores,
)
from evaluation.comparing.typeset import comparison_table
from evaluation.headings import figure, heading
from evaluation.latex import latex_document
from evaluation.leaderboard import best_first
from evaluation.measures import Measure
from evaluation.measures.coverage import coverage_depth
from evaluation.reports.measures import CURVE
from evaluation.statistics import wording
from evaluation.statistics.method import TESTS, Method
from evaluation.statistics.results import COLUMNS, Comparisons
from evaluation.tables import Table
from evaluation.viewing import Viewing, view_scores
from evaluation.views.score_files import score_chart, score_table

PAIRS_A_PAGE = 50
# More than this, about a twentieth of a second, follows the page instead of holding it up.
QUICK_WORK = 6_000_000
CORRECTIONS = {"holm": "Holm", "bonferroni": "Bonferroni", "none": "None"}

# Its lock also makes slow tests take turns, so that they cannot crowd out other pages.
_slow_tests: Memo[Comparisons] = Memo(subjects=8)


def compare(request: HttpRequest, slug: str) -> HttpResponseBase:
    access = authorize(request, slug, May.READ_SCORES)
    measure, offered = chosen_measure(access, request.GET)
    method = chosen_method(request.GET)
    viewing = view_scores(request, access, [measure, *CURVE]).over(request.GET.get("topics", ""))
    scores = viewing.scores
    context: dict[str, Any] = {"viewing": viewing, "measure": measure, "measures": offered}
    if (len(scores.runs) < 2 or not scores.topics) and "format" not in request.GET:
        return render(request, "evaluation/compare/nothing.html", context)
    chosen = chosen_runs(scores, measure, request.GET)
    if (format := request.GET.get("format")) in ("latex", "latex-table"):
        results = _tested(viewing, measure, method, chosen)
        source = comparison_table(viewing, measure, chosen.places, results)
        source = latex_document(source) if format == "latex" else source
        return download([source], f"{viewing.file_stem('comparison')}.tex")
    if format:
        name = request.GET.get("table", "tests")
        table = _table(name, viewing, measure, method, chosen)
        return score_table(viewing, table, format, viewing.file_stem(f"comparison-{name}"))
    context |= _form(viewing, measure, method, chosen)
    try:
        work = check_comparison(viewing, chosen.places, measure, method, chosen.baseline)
        if work <= QUICK_WORK or request.htmx or "wait" in request.GET:  # type: ignore[attr-defined]
            context |= _results(request, viewing, measure, method, chosen)
    except Refusal as refusal:
        context["refusal"] = refusal
    else:
        duel, curves = Duel(viewing, measure, chosen.pair), Curves(scores, chosen)
        pair = {"a": duel.a.pk, "b": duel.b.pk, "measure": measure.name}
        context |= {
            "duel": duel,
            "curves": curves,
            "pair_query": _query(viewing, pair),
            "curves_query": _query(viewing, pair | {"run": [run.pk for run in curves.runs]}),
        }
    return render(request, "evaluation/compare/page.html", context)


def draw_differences(request: HttpRequest, slug: str) -> HttpResponse:
    viewing, measure = _viewing(request, slug, [])
    duel = Duel(viewing, measure, _chosen(request, viewing, measure).pair)
    name = viewing.file_stem("differences")
    return score_chart(request, viewing, lambda: duel.draw, name)


def draw_curves(request: HttpRequest, slug: str) -> HttpResponse:
    viewing, measure = _viewing(request, slug, CURVE)
    curves = Curves(viewing.scores, _chosen(request, viewing, measure))
    name = viewing.file_stem("curves")
    return score_chart(request, viewing, curves.chart, name)


def _viewing(request: HttpRequest, slug: str, also: Sequence[Measure]) -> tuple[Viewing, Measure]:
    access = authorize(request, slug, May.READ_SCORES)
    measure, _ = chosen_measure(access, request.GET)
    return view_scores(request, access, [measure, *also]).over(
        request.GET.get("topics", "")
    ), measure


def _chosen(request: HttpRequest, viewing: Viewing, measure: Measure) -> Chosen:
    chosen = chosen_runs(viewing.scores, measure, request.GET)
    require_scores(viewing.scores, chosen.pair, measure)
    return chosen


def _tested(viewing: Viewing, measure: Measure, method: Method, chosen: Chosen) -> Comparisons:
    asked = viewing, chosen.places, measure, method, chosen.baseline
    if check_comparison(*asked) <= QUICK_WORK:
        return compare_scores(*asked)
    subject = viewing.access.campaign.uid, tuple(chosen.places), measure, method, chosen.baseline
    return _slow_tests.get(subject, viewing.version, lambda: compare_scores(*asked))


def _table(name: str, viewing: Viewing, measure: Measure, method: Method, chosen: Chosen) -> Table:
    require_scores(viewing.scores, chosen.pair, measure)
    match name:
        case "tests":
            results = _tested(viewing, measure, method, chosen)
            return Table(COLUMNS, (list(vars(row).values()) for row in results))
        case "topics":
            return Duel(viewing, measure, chosen.pair).table()
        case "curves":
            return Curves(viewing.scores, chosen).table()
    raise Refusal(f"This page has no table {name}. Choose tests, topics or curves.")


def _form(viewing: Viewing, measure: Measure, method: Method, chosen: Chosen) -> dict[str, Any]:
    runs, summary = viewing.scores.runs, viewing.scores.summary(measure)
    places = set(chosen.places)
    return {
        "runs": [
            (runs[place], figure(measure, summary[place]), place in places)
            for place in best_first(measure, summary, viewing.scores.runs)
        ],
        "chosen": [runs[place] for place in chosen.places],
        "baseline": None if chosen.baseline is None else runs[chosen.baseline],
        "may_choose_all": viewing.access.allows(May.ORGANIZE) or len(runs) <= READERS_RUNS,
        "method": method,
        "tests": TESTS,
        "corrections": CORRECTIONS,
    }


def _results(
    request: HttpRequest, viewing: Viewing, measure: Measure, method: Method, chosen: Chosen
) -> dict[str, Any]:
    results = _tested(viewing, measure, method, chosen)
    runs = viewing.scores.runs
    keys = {run.name: run.pk for run in runs}
    pair = {runs[place].name for place in chosen.pair}
    focus = next((row for row in results if {row.run_a, row.run_b} == pair), results[0])
    page = Paginator(results, PAIRS_A_PAGE).get_page(request.GET.get("page"))
    return {
        "results": results,
        "focus": focus,
        "decided": sum(row.verdict in ("a_better", "b_better") for row in results),
        "judged_depth": coverage_depth(measure),
        "to_queue": {
            keys[name] for row in results.needing_judging for name in (row.run_a, row.run_b)
        },
        "queue_depth": max((row.judging_depth for row in results.needing_judging), default=0),
        "verdict": wording.verdict(focus, method, heading(measure)),
        "page": page,
        "rows": [(row, keys[row.run_a], keys[row.run_b], row is focus) for row in page],
    }


def _query(viewing: Viewing, values: dict[str, Any]) -> str:
    values = values | {"topics": viewing.topics} if viewing.topics else values
    return "&".join(filter(None, [urlencode(values, doseq=True), viewing.query]))
