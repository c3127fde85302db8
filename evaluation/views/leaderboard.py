import hashlib
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaigns.access import May, authorize
from campaigns.jobs import draft_job, start_job
from campaigns.refusal import Refusal
from campaigns.views.download import download
from evaluation.leaderboard import leaderboard_measures
from evaluation.leaderboard.files import SUFFIXES, leaderboard_lines
from evaluation.leaderboard.filters import Filters
from evaluation.leaderboard.page import page_context
from evaluation.leaderboard.standings import rank_runs
from evaluation.top_up import queue_unjudged
from evaluation.viewing import readable_release, view_at
from pooling.models import Run


class FilterForm(forms.Form):
    kind = forms.ChoiceField(choices=Run.Kind.choices, required=False)
    pooled = forms.NullBooleanField(required=False)
    topics = forms.CharField(required=False, max_length=2000)
    best_per_team = forms.BooleanField(required=False)
    sort = forms.CharField(required=False)


def show_leaderboard(request: HttpRequest, slug: str) -> HttpResponseBase:
    access = authorize(request, slug, May.READ_SCORES)
    release = readable_release(access, request.GET.get("release"))
    viewing = view_at(access, release, leaderboard_measures(access.campaign, release))
    version = hashlib.sha256(repr((viewing.version, viewing.measures)).encode()).hexdigest()[:16]
    # A page that follows the judging says what it shows, and gets only what is newer.
    if (seen := request.headers.get("Poolhouse-Seen")) == version:
        return HttpResponse(status=204)
    form = FilterForm(request.GET)
    faults = [f"{name}: {error}" for name, errors in form.errors.items() for error in errors]
    filters = Filters(team=list(filter(None, request.GET.getlist("team"))), **form.cleaned_data)
    format = request.GET.get("format")
    context: dict[str, Any] = {"version": version, "filters": filters}
    try:
        if faults:
            raise Refusal(" ".join(faults))
        standings = rank_runs(viewing, filters)
    except Refusal as refusal:
        if format:
            raise
        context["refusal"], standings = refusal, rank_runs(viewing, Filters())
    if format:
        lines = leaderboard_lines(standings, format)
        return download(lines, f"{viewing.file_stem('leaderboard')}.{SUFFIXES[format]}")
    template = "evaluation/leaderboard.html" + ("#board" if seen else "")
    return render(request, template, context | page_context(standings))


@require_POST
def top_up(request: HttpRequest, slug: str) -> HttpResponse:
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
