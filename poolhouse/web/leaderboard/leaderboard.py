"""The leaderboard, its chart and downloads, and queueing unjudged documents."""

import hashlib
from dataclasses import replace
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaigns.jobs.running import draft_job, start_job
from campaigns.people.access import May
from evaluation.leaderboard.files import SUFFIXES, leaderboard_lines
from evaluation.leaderboard.filters import Filters
from evaluation.leaderboard.measures import leaderboard_measures, main_measures
from evaluation.leaderboard.table import LeaderboardTable, rank_leniently, rank_runs
from evaluation.scores.context import ScoreContext, readable_release, scores_context
from evaluation.scores.queue_unjudged import queue_unjudged
from poolhouse.web.access import authorize
from poolhouse.web.downloads import download, score_chart
from poolhouse.web.leaderboard.layout import interval_chart, page_context
from poolhouse.web.leaderboard.sharing import shared_table
from poolhouse_core.measures import Measure
from poolhouse_core.refusal import Refusal
from pooling.models import Run


class FilterForm(forms.Form):
    kind = forms.ChoiceField(choices=Run.Kind.choices, required=False)
    pooled = forms.NullBooleanField(required=False)
    topics = forms.CharField(required=False, max_length=2000)
    segment = forms.CharField(required=False, max_length=2000)
    weighted = forms.BooleanField(required=False)
    best_per_team = forms.BooleanField(required=False)
    sort = forms.CharField(required=False)


def show_leaderboard(request: HttpRequest, slug: str) -> HttpResponseBase:
    scoring = _scoring(request, slug)
    version = hashlib.sha256(repr((scoring.version, scoring.measures)).encode()).hexdigest()[:16]
    # A page that polls sends the version that it shows, and gets a table only if that changed.
    if (shown_version := request.headers.get("Poolhouse-Seen")) == version:
        return HttpResponse(status=204)
    if format := request.GET.get("format"):
        # Files for programs have every measure. A table for a paper has those on the page.
        if format == "latex-table" and request.GET.get("columns") != "all":
            scoring = replace(scoring, measures=_main_measures(request, scoring))
        lines = leaderboard_lines(_ticked(request, scoring), format)
        return download(lines, f"{scoring.file_stem('leaderboard')}.{SUFFIXES[format]}")
    context = shared_table(
        scoring,
        request.GET,
        version=version,
        shown_version=shown_version,
        make=lambda: _table_context(request, scoring) | {"version": version},
    )
    template = "leaderboard/leaderboard.html" + ("#table" if shown_version else "")
    return render(request, template, context)


def _table_context(request: HttpRequest, scoring: ScoreContext) -> dict[str, Any]:
    filters, errors = _filters(request.GET)
    every_measure, main = scoring.measures, _main_measures(request, scoring)
    if request.GET.get("columns") != "all":
        scoring = replace(scoring, measures=main)
    leaderboard, more_errors = rank_leniently(scoring, filters)
    return page_context(leaderboard, request.GET) | {
        "filters": filters,
        "filter_errors": errors + more_errors,
        "valid": _valid_query(request.GET, leaderboard.filters),
        "measure_count": len(every_measure),
        "has_more_measures": main != every_measure,
    }


def _main_measures(request: HttpRequest, scoring: ScoreContext) -> list[Measure]:
    return main_measures(scoring.access.campaign, scoring.measures, _filters(request.GET)[0])


def draw_leaderboard(request: HttpRequest, slug: str) -> HttpResponse:
    scoring = _scoring(request, slug)
    name = scoring.file_stem("leaderboard")
    return score_chart(request, scoring, lambda: interval_chart(_ticked(request, scoring)), name)


def _scoring(request: HttpRequest, slug: str) -> ScoreContext:
    access = authorize(request, slug, May.READ_SCORES)
    release = readable_release(access, request.GET.get("release"))
    return scores_context(access, release, leaderboard_measures(access.campaign, release))


def _filters(query: QueryDict) -> tuple[Filters, list[str]]:
    """The valid filters, and an error for each invalid one."""
    form = FilterForm(query)
    errors = [f"{name}: {error}" for name, errors in form.errors.items() for error in errors]
    team, only = (list(filter(None, query.getlist(name))) for name in ("team", "only"))
    return Filters(team=team, only=only, **form.cleaned_data), errors


def _ticked(request: HttpRequest, scoring: ScoreContext) -> LeaderboardTable:
    """Refuses an invalid filter, since a file or a chart cannot say that it was ignored."""
    filters, errors = _filters(request.GET)
    if errors:
        raise Refusal(" ".join(errors))
    return rank_runs(scoring, filters).with_ticked(request.GET.getlist("run"))


def _valid_query(query: QueryDict, filters: Filters) -> QueryDict:
    """The query without its invalid filters, for the page's chart and downloads."""
    valid = query.copy()
    for name, value in vars(filters).items():
        if isinstance(value, list):
            valid.setlist(name, value)
        elif value in ("", None) or (name == "weighted" and not value):
            valid.pop(name, None)
    valid.pop("run", None)
    valid.pop("page", None)
    return valid


@require_POST
def queue_ticked_runs(request: HttpRequest, slug: str) -> HttpResponse:
    access = authorize(request, slug, May.ORGANIZE)
    try:
        run_ids = [int(pk) for pk in request.POST.getlist("run")]
        depth = int(request.POST.get("depth", ""))
    except ValueError:
        raise Refusal("Choose runs, and a whole number for the depth.") from None
    if not run_ids:
        raise Refusal("No run is chosen. Go back and tick the runs to queue.")
    job = draft_job(
        campaign=access.campaign,
        user=access.user,
        title="Queue unjudged documents",
        action=queue_unjudged,
        arguments={"run_ids": run_ids, "depth": depth},
        next_url=reverse("leaderboard", args=[slug]),
    )
    return redirect(start_job(job))
