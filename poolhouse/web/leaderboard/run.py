"""A run's report, and its pages for single topics."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import polars as pl
from django import forms
from django.core.paginator import Page, Paginator
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.http import urlencode

from campaigns.models import Campaign
from campaigns.people.access import Access, May
from evaluation.charts.render import Draw
from evaluation.models import Release
from evaluation.reports.by_topic import ORDERS, ByTopic, natural_order
from evaluation.reports.cutoff import Cutoff, cut
from evaluation.reports.run import (
    RunReport,
    report_measures,
    topic_measures,
    topic_rows,
    topic_table,
)
from evaluation.reports.standalone import (
    NO_SCORES,
    file_stem,
    report_charts,
    report_context,
    report_tables,
    standalone_report,
)
from evaluation.reports.topic import TopicReport, document_rows, sawtooth_chart, sawtooth_table
from evaluation.scores.context import readable_release, scores_context
from poolhouse.web.access import authorize
from poolhouse.web.downloads import download, score_chart, score_table
from poolhouse_core.measures import Measure
from poolhouse_core.refusal import Refusal
from poolhouse_core.tables import Table
from pooling.runs.anonymity import shown_runs
from pooling.runs.store import active_runs

PAGE_SIZE = 100

USUAL_CUTOFF = 10

FILTERS = {
    "all": pl.lit(True),
    "relevant": pl.col("relevant"),
    "unjudged": pl.col("grade").fill_null(-1) < 0,
}


def open_report(
    request: HttpRequest,
    access: Access,
    run_id: int,
    measures_of: Callable[[Campaign, Release | None], Sequence[Measure]] | None = None,
) -> RunReport:
    release = readable_release(access, request.GET.get("release"))
    measures = measures_of(access.campaign, release) if measures_of else []
    return RunReport(
        scores_context(access, release, measures), run_id, bool(request.GET.get("alone"))
    )


def report_chart(
    request: HttpRequest, report: RunReport, drawing: Callable[[], Draw], name: str
) -> HttpResponse:
    access = report.scoring.access
    # Not `report.run`, which would score every run for a chart that may be cached.
    runs = {run.pk: run for run in shown_runs(access, active_runs(access.campaign))}
    if report.run_id not in runs:
        raise Http404
    name = file_stem(runs[report.run_id], name, report.scoring.release)
    return score_chart(request, report.scoring, drawing, name)


def chosen_table(
    request: HttpRequest,
    report: RunReport,
    tables: Mapping[str, Callable[[], Table]],
    part: str = "",
) -> HttpResponseBase:
    name = request.GET.get("table") or next(iter(tables), "")
    if name not in tables:
        raise Refusal(f"This page has no table {name}. It has: {', '.join(tables) or 'none'}.")
    stem = file_stem(report.run, part, name, report.scoring.release)
    return score_table(report.scoring, tables[name](), request.GET["format"], stem)


def page_of(frame: pl.DataFrame, number: str | None) -> tuple[Page, pl.DataFrame]:
    page = Paginator(range(frame.height), PAGE_SIZE).get_page(number)
    return page, frame.slice((page.number - 1) * PAGE_SIZE, PAGE_SIZE)


def show_run(request: HttpRequest, slug: str, run_id: int) -> HttpResponseBase:
    access = authorize(request, slug, May.READ_SCORES)
    report = open_report(request, access, run_id, report_measures)
    context = {"scoring": report.scoring, "run": report.run, "alone": report.alone}
    if not report.scores.topics:
        if "format" in request.GET:
            raise Refusal(NO_SCORES)
        return render(request, "leaderboard/run/page.html", context)
    by_topic = ByTopic.chosen(report, request.GET.get("measure"))
    sort = request.GET.get("sort") or "topic"
    if "format" in request.GET:
        return chosen_table(request, report, report_tables(by_topic, sort))
    page, rows = page_of(by_topic.ordered(sort), request.GET.get("page"))
    drawn = "&".join(filter(None, [report.scoring.query, "alone=1" * report.alone]))
    context |= report_context(by_topic) | {
        "page": page,
        "sort": sort,
        "orders": {name: words for name, (*_, words) in ORDERS.items()},
        "topic_rows": by_topic.formatted(rows),
        "chart_query": drawn,
        "topics_query": f"{drawn}&{urlencode({'measure': by_topic.measure.name})}",
    }
    return render(request, "leaderboard/run/page.html", context)


def draw_run(request: HttpRequest, slug: str, run_id: int, chart: str) -> HttpResponse:
    access = authorize(request, slug, May.READ_SCORES)
    report = open_report(request, access, run_id, report_measures)

    def drawing() -> Draw:
        if not report.scores.topics:
            raise Http404
        charts = report_charts(ByTopic.chosen(report, request.GET.get("measure")))
        if chart not in charts:
            raise Http404
        return charts[chart]()

    return report_chart(request, report, drawing, chart)


def download_report(request: HttpRequest, slug: str, run_id: int) -> HttpResponseBase:
    access = authorize(request, slug, May.READ_SCORES)
    report = open_report(request, access, run_id, report_measures)
    return download([standalone_report(report)], f"{file_stem(report.run)}.html")


class CutoffForm(forms.Form):
    k = forms.IntegerField(min_value=0, required=False)
    beta = forms.FloatField(min_value=0, max_value=1000, required=False)

    def chosen(self) -> tuple[int, float]:
        if not self.is_valid():
            raise Refusal("The cut-off k is a whole number from 0 up, and beta is from 0 to 1,000.")
        k, beta = self.cleaned_data["k"], self.cleaned_data["beta"]
        return USUAL_CUTOFF if k is None else k, 1.0 if beta is None else abs(beta)


def show_topic(request: HttpRequest, slug: str, run_id: int) -> HttpResponseBase:
    access = authorize(request, slug, May.READ_SCORES)
    sliding = request.headers.get("HX-Target") == "at-cutoff" and access.allows(May.READ_QRELS)
    report = open_report(request, access, run_id, None if sliding else topic_measures)
    topic = _find_topic(request, report)
    cutoff = _cutoff(request, topic) if topic.shows_grades else None
    if "format" in request.GET and not sliding:
        return chosen_table(request, report, _tables(topic, cutoff), f"topic-{topic.key}")
    context = {"scoring": report.scoring, "run": report.run, "topic": topic, "cutoff": cutoff}
    context |= _lists(request, topic)
    if sliding:
        return render(request, "leaderboard/run/cutoff_reply.html", context)
    return render(request, "leaderboard/run/topic.html", context | _topic_context(topic))


def draw_topic(request: HttpRequest, slug: str, run_id: int) -> HttpResponse:
    report = open_report(request, authorize(request, slug, May.READ_QRELS), run_id)

    def drawing() -> Draw:
        topic = _find_topic(request, report)
        if not (topic.shows_grades and report.run.ranked):
            raise Http404
        return sawtooth_chart(topic)

    return report_chart(request, report, drawing, f"topic-{request.GET.get('topic', '')}")


def _find_topic(request: HttpRequest, report: RunReport) -> TopicReport:
    """Organizers may also read the ranking for a topic that has no scores."""
    topic = TopicReport(report, request.GET.get("topic", ""))
    known = topic.key in report.scoring.titles or topic.key in report.scores.runset.topics
    if topic.number is None and not (known and report.scoring.access.allows(May.ORGANIZE)):
        raise Refusal(f"No topic with scores has the id “{topic.key}”. Ids must match exactly.")
    return topic


def _cutoff(request: HttpRequest, topic: TopicReport) -> Cutoff:
    k, beta = CutoffForm(request.GET).chosen()
    return cut(topic.rankings, k if topic.report.run.ranked else len(topic.documents), beta)


def _tables(topic: TopicReport, cutoff: Cutoff | None) -> dict[str, Callable[[], Table]]:
    tables: dict[str, Callable[[], Table]] = {}
    if (number := topic.number) is not None:
        tables["measures"] = lambda: topic_table(topic.report, number)
    if topic.shows_documents or topic.shows_grades:
        tables["ranking"] = lambda: Table(topic.ranking.columns, topic.ranking.rows())
    if cutoff:
        tables["cutoff"] = lambda: cutoff.table
        if topic.report.run.ranked:
            tables["sawtooth"] = lambda: sawtooth_table(topic).table
        if topic.shows_documents:
            tables["missed"] = lambda: Table(topic.missed.columns, topic.missed.rows())
    return tables


def _lists(request: HttpRequest, topic: TopicReport) -> dict[str, Any]:
    context: dict[str, Any] = {}
    if topic.shows_documents or topic.shows_grades:
        show = (topic.shows_grades and request.GET.get("show")) or "all"
        if show not in FILTERS:
            raise Refusal(f"The list cannot show {show}. Choose from: {', '.join(FILTERS)}.")
        page, rows = page_of(topic.ranking.filter(FILTERS[show]), request.GET.get("page"))
        context |= {"page": page, "rows": document_rows(topic, rows), "show": show}
    # Needs both permissions: with the qrels, the documents missed reveal the documents returned.
    if topic.shows_documents and topic.shows_grades:
        page, rows = page_of(topic.missed, request.GET.get("missed"))
        context |= {"missed_page": page, "missed_rows": document_rows(topic, rows)}
    return context | {"filters": list(FILTERS)}


def _topic_context(topic: TopicReport) -> dict[str, Any]:
    report = topic.report
    context: dict[str, Any] = {"title": report.scoring.titles.get(topic.key, "")}
    context["excluded"] = report.scoring.excluded.get(topic.key)
    wording = report.scoring.wording["topics"].get(topic.key, [])
    context["wording"] = dict(zip(("title", "description", "narrative"), wording, strict=False))
    if topic.number is not None:
        topics = report.scores.topics
        ordered = [None, *(topics[place] for place in natural_order(topics)), None]
        here = ordered.index(topic.key)
        context |= {"previous": ordered[here - 1], "following": ordered[here + 1]}
        context["measure_rows"] = topic_rows(report, topic.number)
    if topic.shows_grades and report.run.ranked:
        context["sawtooth"] = sawtooth_table(topic)
        context["chart_query"] = f"{report.scoring.query}&{urlencode({'topic': topic.key})}"
    return context
