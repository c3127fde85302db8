"""Simulating pooling strategies on the campaign's judgments."""

from dataclasses import fields
from itertools import groupby
from operator import itemgetter
from typing import Any

import numpy as np
from django import forms
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render

from assessments.models import OfficialGrade
from campaigns.jobs.running import draft_job, start_job
from campaigns.people.access import May
from evaluation.charts.lines import Line, LineChart
from evaluation.diagnostics.campaign_simulation import simulate_campaign
from evaluation.diagnostics.simulation import (
    TEAMS_LEFT_OUT,
    SimulationResult,
    SimulationSpec,
    parse_budgets,
)
from evaluation.scores.footnotes import footnotes_among, marked_table
from poolhouse.web.access import authorize
from poolhouse.web.downloads import noted_chart, table_response
from poolhouse.web.forms import posted, refusals_shown_on
from poolhouse.web.pool.pool import strategy_choices
from poolhouse_core.tables import Table
from pooling.models import Pool
from pooling.pools.selection import USUAL_DEPTH
from pooling.strategies import STRATEGIES, strategy

# Each chart's field, its axis, and what the field is multiplied by.
CHARTS = {
    "tau": ("kendall_tau", "Kendall’s tau", 1),
    "found": ("relevant_share", "Relevant found, %", 100),
    "tau-ap": ("tau_ap", "Tau-AP", 1),
    "bias": ("left_out_map_change", "Change in MAP if left out, %", 100),
}


class SimulationForm(forms.Form):
    strategies = forms.MultipleChoiceField(
        choices=strategy_choices, widget=forms.CheckboxSelectMultiple, initial=list(STRATEGIES)
    )
    budgets = forms.CharField(
        initial="10, 25, 50, 75, 100", help_text="Judgments per topic, on average.", max_length=400
    )
    depth = forms.IntegerField(help_text="The pool to choose from, and to compare with.")
    warm_up = forms.IntegerField(
        label="Warm-up depth", initial=0, help_text="Every run is judged to this depth first."
    )
    leave_out = forms.IntegerField(
        label="Teams to leave out",
        initial=TEAMS_LEFT_OUT,
        min_value=0,
        max_value=1000,
        help_text="The maximum for the bias test. Each adds a simulation, and 0 skips the test.",
    )


def show_simulation(request: HttpRequest, slug: str) -> HttpResponseBase:
    access = authorize(request, slug, May.ORGANIZE)
    campaign = access.campaign
    depth = Pool.objects.filter(campaign=campaign).values_list("depth", flat=True).first()
    form = SimulationForm(initial={"depth": depth or USUAL_DEPTH}, **posted(request))
    if form.is_valid():
        with refusals_shown_on(form):
            chosen = form.cleaned_data
            chosen["budgets"] = parse_budgets(chosen["budgets"])
            job = draft_job(
                campaign=campaign,
                user=access.user,
                title="Simulate strategies",
                action=simulate_campaign,
                arguments=vars(SimulationSpec(**chosen)),
                next_url=request.path,
            )
            return redirect(start_job(job))
    simulations = {str(each.pk): each for each in campaign.simulations.all()}
    shown = simulations.get(request.GET.get("replay", next(iter(simulations), "")))
    if not shown and request.GET.keys() & {"replay", "format"}:
        raise Http404
    if shown and (format := request.GET.get("format")):
        columns = [field.name for field in fields(SimulationResult)]
        table = Table(columns, map(itemgetter(*columns), shown.results))
        return table_response(
            marked_table(table, footnotes_among(shown.notes)), format, f"{slug}-replay"
        )
    results = shown.results if shown else []
    context = {
        "form": form,
        "ready": campaign.runs.filter(withdrawn=False).count() > 1
        and OfficialGrade.objects.filter(topic__campaign=campaign).exists(),
        "simulations": simulations.values(),
        "shown": shown,
        "rows": list(map(_table_row, results)),
        "has_bias": any(row["left_out_map_change"] is not None for row in results),
    }
    return render(request, "pool/simulate.html", context)


def draw_simulation(request: HttpRequest, slug: str, pk: int, chart: str) -> HttpResponse:
    campaign = authorize(request, slug, May.ORGANIZE).campaign
    simulation = get_object_or_404(campaign.simulations, pk=pk)
    if chart not in CHARTS:
        raise Http404
    field, axis, scale = CHARTS[chart]
    lines = []
    for name, rows in groupby(simulation.results, itemgetter("strategy")):
        budgets, values = np.array([(row["budget"], row[field]) for row in rows], float).T
        lines.append(Line(strategy(name).title, budgets, values * scale))
    drawing = LineChart("Judgments per topic", axis, lines, x_range=(0, None))
    version, notes = (campaign.uid, simulation.created), footnotes_among(simulation.notes)
    return noted_chart(request, version, lambda: drawing, lambda: notes, f"replay-{chart}")


def _table_row(row: dict[str, Any]) -> dict[str, Any]:
    change = row["left_out_map_change"]
    shown = "–" if change is None else f"{change:+.1%}".replace("-", "−")
    return row | {"title": strategy(row["strategy"]).title, "change": shown}
