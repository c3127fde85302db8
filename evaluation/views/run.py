from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.http import urlencode

from campaigns.access import May, authorize
from campaigns.refusal import Refusal
from campaigns.views.download import download
from evaluation.charts import Draw
from evaluation.reports.by_topic import ORDERS, ByTopic
from evaluation.reports.contents import report_charts, report_context, report_tables
from evaluation.reports.measures import report_measures
from evaluation.reports.standalone import NO_SCORES, file_stem, standalone_report
from evaluation.views.run_requests import chosen_table, open_report, page_of, report_chart


def show_run(request: HttpRequest, slug: str, run_id: int) -> HttpResponseBase:
    access = authorize(request, slug, May.READ_SCORES)
    report = open_report(request, access, run_id, report_measures)
    context = {"viewing": report.viewing, "run": report.run, "alone": report.alone}
    if not report.scores.topics:
        if "format" in request.GET:
            raise Refusal(NO_SCORES)
        return render(request, "evaluation/run/page.html", context)
    by_topic = ByTopic.chosen(report, request.GET.get("measure"))
    sort = request.GET.get("sort") or "topic"
    if "format" in request.GET:
        return chosen_table(request, report, report_tables(by_topic, sort))
    page, rows = page_of(by_topic.ordered(sort), request.GET.get("page"))
    drawn = "&".join(filter(None, [report.viewing.query, "alone=1" * report.alone]))
    context |= report_context(by_topic) | {
        "page": page,
        "sort": sort,
        "orders": {name: words for name, (*_, words) in ORDERS.items()},
        "topic_rows": by_topic.written(rows),
        "chart_query": drawn,
        "topics_query": f"{drawn}&{urlencode({'measure': by_topic.measure.name})}",
    }
    return render(request, "evaluation/run/page.html", context)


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
