"""Reading the requests that a run's page and its topics' pages have in common."""

from collections.abc import Callable, Mapping, Sequence

import polars as pl
from django.core.paginator import Page, Paginator
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase

from campaigns.access import Access
from campaigns.models import Campaign
from campaigns.refusal import Refusal
from evaluation.charts import Draw
from evaluation.measures import Measure
from evaluation.models import Release
from evaluation.reports.run import RunReport
from evaluation.reports.standalone import file_stem
from evaluation.tables import Table
from evaluation.viewing import readable_release, view_at
from evaluation.views.score_files import score_chart, score_table
from pooling.disguise import shown_runs
from pooling.store import active_runs

PAGE_SIZE = 100


def open_report(
    request: HttpRequest,
    access: Access,
    run_id: int,
    measures_of: Callable[[Campaign, Release | None], Sequence[Measure]] | None = None,
) -> RunReport:
    release = readable_release(access, request.GET.get("release"))
    measures = measures_of(access.campaign, release) if measures_of else []
    return RunReport(view_at(access, release, measures), run_id, bool(request.GET.get("alone")))


def report_chart(
    request: HttpRequest, report: RunReport, drawing: Callable[[], Draw], name: str
) -> HttpResponse:
    access = report.viewing.access
    # Not `report.run`, which would score every run for a chart that may be cached.
    runs = {run.pk: run for run in shown_runs(access, active_runs(access.campaign))}
    if report.run_id not in runs:
        raise Http404
    name = file_stem(runs[report.run_id], name, report.viewing.release)
    return score_chart(request, report.viewing, drawing, name)


def chosen_table(
    request: HttpRequest,
    report: RunReport,
    tables: Mapping[str, Callable[[], Table]],
    part: str = "",
) -> HttpResponseBase:
    name = request.GET.get("table") or next(iter(tables), "")
    if name not in tables:
        raise Refusal(f"This page has no table {name}. It has: {', '.join(tables) or 'none'}.")
    stem = file_stem(report.run, part, name, report.viewing.release)
    return score_table(report.viewing, tables[name](), request.GET["format"], stem)


def page_of(frame: pl.DataFrame, number: str | None) -> tuple[Page, pl.DataFrame]:
    page = Paginator(range(frame.height), PAGE_SIZE).get_page(number)
    return page, frame.slice((page.number - 1) * PAGE_SIZE, PAGE_SIZE)
