"""A sweep over a baseline's parameters, with its charts."""

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import urlencode

from campaigns.jobs.running import draft_job, start_job
from campaigns.people.access import May
from evaluation.diagnostics.sweep import (
    CHARTS,
    MEASURES,
    TERM_LABELS,
    checked_thresholds,
    run_sweep,
    sweep_chart,
    sweep_table,
)
from evaluation.scores.footnotes import footnotes_among, marked_table
from poolhouse.web.access import authorize
from poolhouse.web.downloads import noted_chart, table_response
from poolhouse.web.forms import posted, refusals_shown_on
from poolhouse.web.runs.baselines import SweepForm, baseline_context
from poolhouse_core.measures import parse_measure
from poolhouse_core.tables import Table
from pooling.models import Sweep


def show_sweep(request: HttpRequest, slug: str, sweep_id: int | None = None) -> HttpResponse:
    access = authorize(request, slug, May.ORGANIZE)
    campaign = access.campaign
    sweeps = campaign.sweeps.all()
    sweep = sweeps.first() if sweep_id is None else get_object_or_404(sweeps, pk=sweep_id)
    initial = {"language": campaign.language}
    if sweep:
        initial = sweep.settings | {"topic_fields": sweep.settings["fields"]}
    form = SweepForm(initial=initial, **posted(request))
    if form.is_valid():
        with refusals_shown_on(form):
            thresholds = checked_thresholds(form.cleaned_data.pop("thresholds"))
            job = draft_job(
                campaign=campaign,
                user=access.user,
                title="Sweep of exhaustivity and specificity",
                action=run_sweep,
                arguments={"settings": form.cleaned_data, "thresholds": thresholds},
                next_url=reverse("sweep", args=[slug]),
            )
            return redirect(start_job(job))
    context = baseline_context(campaign) | {
        "form": form,
        "sweep": sweep,
        "rows": _rows(sweep) if sweep else [],
        "others": sweeps.exclude(pk=sweep.pk).defer("points") if sweep else [],
        "measures": {column: parse_measure(name) for column, name in MEASURES.items()},
    }
    return render(request, "runs/sweep.html", context)


def draw_sweep(request: HttpRequest, slug: str, sweep_id: int, chart: str) -> HttpResponse:
    campaign = authorize(request, slug, May.ORGANIZE).campaign
    sweep = get_object_or_404(campaign.sweeps, pk=sweep_id)
    if chart not in CHARTS:
        raise Http404
    version, notes = (campaign.uid, sweep.created), footnotes_among(sweep.notes)
    drawing = sweep_chart(sweep.points, chart)
    return noted_chart(request, version, lambda: drawing, lambda: notes, f"sweep-{chart}")


def download_sweep(request: HttpRequest, slug: str, sweep_id: int) -> HttpResponseBase:
    sweep = get_object_or_404(authorize(request, slug, May.ORGANIZE).campaign.sweeps, pk=sweep_id)
    table = marked_table(Table.headed(iter(sweep_table(sweep))), footnotes_among(sweep.notes))
    return table_response(table, "csv", f"{slug}-sweep")


def _rows(sweep: Sweep) -> list[tuple[str, list[object], str]]:
    """Each point's kind of term, its figures, and the query that fills in the tf-idf form."""
    shared = {name: "" if value is False else value for name, value in sweep.settings.items()}
    return [
        (TERM_LABELS[str(terms)], figures, urlencode(shared | own, doseq=True))
        for terms, *figures in sweep_table(sweep)[1:]
        for own in [{"terms": str(terms), "threshold": str(figures[0])}]
    ]
