"""Scores by topic, and excluding a topic."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from campaigns.people.access import May
from evaluation.leaderboard.topics import (
    exclude_topic,
    restore_topic,
    sorted_rows,
    topic_rows,
    topic_table,
)
from evaluation.scores.context import read_scores
from evaluation.scores.headings import figure
from poolhouse.web.access import authorize
from poolhouse.web.downloads import score_table
from poolhouse.web.forms import refuse_and_keep_typed
from poolhouse.web.leaderboard.choices import chosen_measure
from poolhouse_core.refusal import Refusal

TOPICS_PER_PAGE = 250


class ExclusionForm(forms.Form):
    topic = forms.CharField()
    reason = forms.CharField(required=False)
    restore = forms.BooleanField(required=False)


def list_topic_scores(request: HttpRequest, slug: str) -> HttpResponseBase:
    access = authorize(request, slug, May.READ_SCORES)
    measure, offered = chosen_measure(access, request.GET)
    scoring = read_scores(request, access, [measure])
    headers = {
        "topic": "Topic",
        "median": f"Median {measure.label}",
        "best": f"Best {measure.label}",
        "judged": "Judged",
        "relevant": "Relevant",
        "density": "Share relevant",
        "found": "Found by runs",
    }
    sort = request.GET.get("sort") or ("median" if measure.higher_is_better else "-median")
    if (column := sort.removeprefix("-")) not in headers:
        raise Refusal(f"There is no column {column}. Sort by one of: {', '.join(headers)}.")
    rows = sorted_rows(topic_rows(scoring, measure), column, descending=sort != column)
    if format := request.GET.get("format"):
        table = topic_table(scoring, measure, rows)
        return score_table(scoring, table, format, scoring.file_stem("topic-scores"))
    page = Paginator(rows, TOPICS_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "scoring": scoring,
        "measure": measure,
        "measures": offered,
        "headers": [
            (name, text, f"-{name}" if sort == name else name) for name, text in headers.items()
        ],
        "sorted_by": column,
        "direction": "ascending" if sort == column else "descending",
        "page": page,
        "rows": [(row, figure(measure, row.median), figure(measure, row.best)) for row in page],
        "excluded": [
            (key, scoring.titles.get(key, ""), why) for key, why in scoring.excluded.items()
        ],
        "unjudged": len(scoring.titles) - len(rows) - len(scoring.excluded),
    }
    return render(request, "leaderboard/topic_scores.html", context)


@require_POST
def change_exclusion(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = authorize(request, slug, May.ORGANIZE).campaign
    form = ExclusionForm(request.POST)
    try:
        if not form.is_valid():
            raise Refusal("Give the topic's id and the reason, as plain text.")
        key = form.cleaned_data["topic"]
        if form.cleaned_data["restore"]:
            restore_topic(campaign=campaign, key=key)
            messages.success(request, f"Topic {key} is restored.")
        else:
            exclude_topic(campaign=campaign, key=key, reason=form.cleaned_data["reason"])
            messages.success(request, f"Topic {key} is excluded. Its judgments are kept.")
    except Refusal as refusal:
        refuse_and_keep_typed(request, refusal)
    return redirect("topic-scores", slug)
