"""The When to stop page and its charts."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import urlencode

from assessments.queue.adaptive import set_stopped
from campaigns.models import Campaign
from campaigns.people.access import May
from evaluation.charts.lines import Line, LineChart
from evaluation.diagnostics import stopping
from evaluation.diagnostics.stopping import Trend, Trends, review, trends_of
from evaluation.scores.footnotes import live_footnotes
from poolhouse.web.access import authorize
from poolhouse.web.downloads import noted_chart
from poolhouse_core.report import counted


def advise_on_stopping(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = authorize(request, slug, May.ORGANIZE).campaign
    if request.method == "POST":
        _stop_or_resume(request, campaign)
        return redirect(request.get_full_path())
    context: dict[str, object] = {}
    if trends := trends_of(campaign):
        reviewed, key = review(campaign, trends), request.GET.get("topic", "")
        context = {
            "review": reviewed,
            "page": Paginator(reviewed.topics, 100).get_page(request.GET.get("page")),
            "advised": [each for each in reviewed.topics if each.advice.stop and each.to_come],
            "any_stopped": any(each.stopped for each in reviewed.topics),
            "any_to_come": any(each.to_come for each in reviewed.topics),
            "shown": next((each for each in reviewed.topics if each.topic.key == key), None),
            "trend": _chosen(request, trends),
            "query": urlencode({"topic": key} if key else {}),
            "rules": stopping,
        }
    return render(request, "pool/stopping.html", context)


def draw_stopping(request: HttpRequest, slug: str, chart: str) -> HttpResponse:
    campaign = authorize(request, slug, May.ORGANIZE).campaign
    trends = trends_of(campaign)
    if not trends or chart not in ("found", "order"):
        raise Http404
    points = _chosen(request, trends).points
    judged = [point.judged for point in points]
    if chart == "found":
        line = Line("", [0, *judged], [0, *(point.relevant for point in points)])
        drawing = LineChart("Pairs judged", "Relevant found", [line], (), (0, None), (0, None))
    else:
        line = Line("", judged, [point.tau for point in points])
        drawing = LineChart("Pairs judged", "Tau with the current order", [line], (), (0, None))
    notes = live_footnotes(campaign)
    version = trends.version, tuple(notes)
    return noted_chart(request, version, lambda: drawing, lambda: notes, f"{slug}-{chart}")


def _chosen(request: HttpRequest, trends: Trends) -> Trend:
    if not (key := request.GET.get("topic")):
        return trends.overall
    if key not in trends.topics:
        raise Http404
    return trends.topics[key]


def _stop_or_resume(request: HttpRequest, campaign: Campaign) -> None:
    stopped = "resume" not in request.POST
    # An id holds no tab, so one button can name many topics. No ids means every topic.
    keys = set(request.POST.get("stop" if stopped else "resume", "").split("\t")) - {""} or None
    count = set_stopped(campaign=campaign, topic_keys=keys, stopped=stopped)
    done = "No more pairs will be chosen" if stopped else "Pairs will be chosen again"
    messages.success(request, f"{done} for {counted(count, 'topic')}.")
