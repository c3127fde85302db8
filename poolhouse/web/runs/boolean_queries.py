"""Editing each topic's Boolean query."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header

from campaigns.models import Topic
from campaigns.people.access import May
from campaigns.topics import queries_in_file, save_boolean_queries
from poolhouse.web.access import authorize
from poolhouse.web.forms import input_file, posted, refusals_shown_on, text_area
from poolhouse.web.topics.topics import check_boolean_query
from poolhouse_core.formats.options import ReadOptions
from poolhouse_core.report import counted
from poolhouse_core.tables import csv_lines

PAGE_SIZE = 50


class QueryFileForm(forms.Form):
    file = forms.FileField(
        allow_empty_file=True,
        help_text="Lines of id, tab and query, or a spreadsheet with columns headed id and query.",
    )
    encoding = forms.CharField(initial="utf-8", max_length=40)


def edit_boolean_queries(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = authorize(request, slug, May.ORGANIZE).campaign
    page = Paginator(campaign.topics.all(), PAGE_SIZE).get_page(request.GET.get("page"))
    form, upload = forms.Form(label_suffix=""), QueryFileForm(label_suffix="")
    if "upload" in request.POST:
        upload = QueryFileForm(**posted(request))
    else:
        form = forms.Form(**posted(request))
    form.fields = {f"topic-{topic.pk}": _query_field(topic) for topic in page}
    rows = [(topic, form[f"topic-{topic.pk}"]) for topic in page]
    sent = upload if upload.is_bound else form
    if sent.is_valid():
        with refusals_shown_on(sent):
            if upload.is_bound:
                file, encoding = upload.cleaned_data["file"], upload.cleaned_data["encoding"]
                queries = queries_in_file(campaign, input_file(file), ReadOptions(encoding))
            else:
                # Only what was typed here, so that a colleague's edit of another topic is kept.
                queries = {
                    topic.key: form.cleaned_data[field.name]
                    for topic, field in rows
                    if field.name in request.POST and field.name in form.changed_data
                }
            changed = save_boolean_queries(campaign=campaign, queries=queries)
            messages.success(request, f"Saved the queries of {counted(changed, 'topic')}.")
            if "go_on" in request.POST:
                return redirect("baseline", slug, "boolean")
            return redirect(request.get_full_path())
    context = {"page": page, "rows": rows, "form": form, "upload": upload}
    return render(request, "runs/boolean_queries.html", context)


def download_boolean_queries(request: HttpRequest, slug: str) -> HttpResponse:
    """A CSV file to fill in and upload again."""
    topics = authorize(request, slug, May.ORGANIZE).campaign.topics
    rows = topics.values_list("key", "title", "description", "boolean_query")
    lines = csv_lines([("id", "title", "description", "boolean query"), *rows])
    response = HttpResponse(lines, content_type="text/csv; charset=utf-8")
    response["Content-Disposition"] = content_disposition_header(True, f"{slug}-queries.csv") or ""
    return response


def _query_field(topic: Topic) -> forms.CharField:
    return forms.CharField(
        label=f"Query for topic {topic.key}",
        initial=topic.boolean_query,
        show_hidden_initial=True,
        required=False,
        widget=text_area(2),
        validators=[check_boolean_query],
    )
