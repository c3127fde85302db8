from collections.abc import Callable
from typing import Any

import polars as pl
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.http import urlencode

from campaigns.access import May, authorize
from campaigns.refusal import Refusal
from evaluation.charts import Draw
from evaluation.reports.by_topic import natural_order
from evaluation.reports.cutoff import Cutoff, CutoffForm, cut
from evaluation.reports.document_rows import document_rows
from evaluation.reports.measures import topic_measures
from evaluation.reports.run import RunReport
from evaluation.reports.summary import topic_rows, topic_table
from evaluation.reports.topic import TopicReport
from evaluation.reports.topic_curve import sawtooth_chart, sawtooth_sheet
from evaluation.tables import Table
from evaluation.views.run_requests import chosen_table, open_report, page_of, report_chart

FILTERS = {
    "all": pl.lit(True),
    "relevant": pl.col("relevant"),
    "unjudged": pl.col("grade").fill_null(-1) < 0,
}


def show_topic(request: HttpRequest, slug: str, run_id: int) -> HttpResponseBase:
    access = authorize(request, slug, May.READ_SCORES)
    sliding = request.headers.get("HX-Target") == "at-cutoff" and access.allows(May.READ_QRELS)
    report = open_report(request, access, run_id, None if sliding else topic_measures)
    topic = _find_topic(request, report)
    cutoff = _cutoff(request, topic) if topic.shows_grades else None
    if "format" in request.GET and not sliding:
        return chosen_table(request, report, _tables(topic, cutoff), f"topic-{topic.key}")
    context = {"viewing": report.viewing, "run": report.run, "topic": topic, "cutoff": cutoff}
    context |= _lists(request, topic)
    if sliding:
        return render(request, "evaluation/run/slid.html", context)
    return render(request, "evaluation/run/topic.html", context | _surroundings(topic))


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
    known = topic.key in report.viewing.titles or topic.key in report.scores.runset.topics
    if topic.number is None and not (known and report.viewing.access.allows(May.ORGANIZE)):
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
            tables["sawtooth"] = lambda: sawtooth_sheet(topic).table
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
    # The qrels less the documents missed are the documents returned.
    if topic.shows_documents and topic.shows_grades:
        page, rows = page_of(topic.missed, request.GET.get("missed"))
        context |= {"missed_page": page, "missed_rows": document_rows(topic, rows)}
    return context | {"filters": list(FILTERS)}


def _surroundings(topic: TopicReport) -> dict[str, Any]:
    report = topic.report
    context: dict[str, Any] = {"title": report.viewing.titles.get(topic.key, "")}
    context["excluded"] = report.viewing.excluded.get(topic.key)
    wording = report.viewing.wording["topics"].get(topic.key, [])
    context["need"] = dict(zip(("title", "description", "narrative"), wording, strict=False))
    if topic.number is not None:
        topics = report.scores.topics
        ordered = [None, *(topics[place] for place in natural_order(topics)), None]
        here = ordered.index(topic.key)
        context |= {"previous": ordered[here - 1], "following": ordered[here + 1]}
        context["measure_rows"] = topic_rows(report, topic.number)
    if topic.shows_grades and report.run.ranked:
        context["sawtooth"] = sawtooth_sheet(topic)
        context["chart_query"] = f"{report.viewing.query}&{urlencode({'topic': topic.key})}"
    return context
