"""The soundness page. Its checks are slow, so they load in a second request."""

from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render

from campaigns.people.access import May
from evaluation.diagnostics.depth_check import DepthCheck, depth_chart
from evaluation.diagnostics.label_check import LabelCheck
from evaluation.diagnostics.soundness import CheckInput, overall_answer
from evaluation.diagnostics.team_check import TeamCheck
from evaluation.diagnostics.topic_check import TopicCheck
from evaluation.scores.context import read_scores
from poolhouse.web.access import authorize
from poolhouse.web.downloads import score_chart, score_table
from poolhouse.web.leaderboard.choices import chosen_measure
from poolhouse_core.measures import Measure, estimated_by
from poolhouse_core.refusal import Refusal

CHECKS: dict[str, tuple[str, type[TeamCheck | DepthCheck | TopicCheck | LabelCheck]]] = {
    "teams": ("Is it fair to a system that was not pooled?", TeamCheck),
    "depth": ("Was the pool deep enough?", DepthCheck),
    "topics": ("Are there enough topics?", TopicCheck),
    "labels": ("Would other labels give the same order?", LabelCheck),
}


def check_soundness(request: HttpRequest, slug: str) -> HttpResponseBase:
    check_input, offered = _check_input(request, slug)
    context: dict[str, Any] = {
        "scoring": check_input.scoring,
        "check_input": check_input,
        "measure": check_input.measure,
        "measures": offered,
    }
    if not (asked := request.GET.get("table")):
        return render(request, "leaderboard/soundness/page.html", context)
    format = request.GET.get("format")
    if asked not in CHECKS and (asked != "all" or format):
        raise Refusal(f"This page has no table {asked}. Choose from {', '.join(CHECKS)}.")
    _require_scores(check_input)
    if format:
        stem = check_input.scoring.file_stem(f"soundness-{asked}")
        return score_table(check_input.scoring, CHECKS[asked][1](check_input).table(), format, stem)
    context["checks"] = checks = [
        (name, question, make(check_input))
        for name, (question, make) in CHECKS.items()
        if asked in (name, "all")
    ]
    if asked == "all":
        answers = [check.answer for *_, check in checks]
        context["overall"] = overall_answer(answers, check_input.lack_of_judging)
    part = "#checks" if request.htmx else ""  # type: ignore[attr-defined]
    return render(request, f"leaderboard/soundness/page.html{part}", context)


def draw_depths(request: HttpRequest, slug: str) -> HttpResponse:
    check_input, _ = _check_input(request, slug)
    _require_scores(check_input)
    name = check_input.scoring.file_stem("relevant-by-depth")
    return score_chart(request, check_input.scoring, lambda: depth_chart(check_input), name)


def _check_input(request: HttpRequest, slug: str) -> tuple[CheckInput, list[Measure]]:
    access = authorize(request, slug, May.ORGANIZE)
    measure, offered = chosen_measure(access, request.GET)
    # The checks take lines out of the qrels, and what is left of a sample is no longer random.
    measure, offered = estimated_by(measure), list(dict.fromkeys(map(estimated_by, offered)))
    depth = request.GET.get("depth", "").strip()
    if depth and not (depth.isdecimal() and len(depth) < 8 and int(depth)):
        raise Refusal(f"The pool's depth must be a whole number such as 100, not {depth!r}.")
    scoring = read_scores(request, access, [measure])
    return CheckInput(scoring, measure, int(depth) if depth else None), offered


def _require_scores(check_input: CheckInput) -> None:
    if len(check_input.per_topic) < 2:
        raise Refusal(f"These checks need at least two runs with a score in {check_input.measure}.")
