"""Fetching a run from a search engine, after trying the request on one topic."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaigns.connections.kinds import KINDS
from campaigns.connections.managing import connections_to, find_connection
from campaigns.jobs.running import draft_job, start_job
from campaigns.models import Campaign, Connection
from campaigns.people.access import Access, May
from poolhouse.web.access import authorize
from poolhouse.web.forms import posted, refusals_shown_on
from poolhouse_core.refusal import Refusal
from pooling.retrieval.engine import (
    LONGEST_PATH,
    LONGEST_REQUEST,
    MOST_DEPTH,
    Engine,
    SearchRequest,
)
from pooling.retrieval.fetching import CONNECTION, fetch_arguments, fetch_run, try_request
from pooling.runs.written import check_run_name

HITS_SHOWN = 10
# By the form's name for each. A form cannot have a field called fields.
PATHS = {"hits": "hits", "id": "id", "content": "fields"}


def _path(label: str) -> forms.CharField:
    return forms.CharField(label=label, required=False, max_length=LONGEST_PATH)


class FetchForm(forms.Form):
    connection = forms.CharField(widget=forms.HiddenInput)
    request = forms.CharField(
        required=False,
        max_length=LONGEST_REQUEST,
        widget=forms.Textarea({"rows": 8, "spellcheck": "false", "class": "code"}),
        help_text="JSON, or URL parameters. {{query}} stands for each topic's title.",
    )
    depth = forms.IntegerField(
        required=False,
        min_value=1,
        max_value=MOST_DEPTH,
        help_text="Hits per topic. By default the request's own number, or 100.",
    )
    hits = _path("Path to the hits")
    id = _path("Path to a hit's id")
    content = _path("Path to a hit's fields")
    topic = forms.CharField(label="Topic to try", required=False, help_text="Its id or its title.")
    name = forms.CharField(label="Run name", required=False, max_length=90)


def fetch(request: HttpRequest, slug: str) -> HttpResponse:
    access = authorize(request, slug, May.ORGANIZE)
    campaign, offered = access.campaign, list(connections_to(models=False))
    initial = _initial(request, campaign, offered)
    form = FetchForm(initial=initial, **posted(request))
    chosen = next((each for each in offered if each.name == form["connection"].value()), None)
    context: dict[str, Any] = {"form": form, "connections": offered, "chosen": chosen}
    if chosen:
        for name, path in PATHS.items():
            form.fields[name].widget.attrs["placeholder"] = getattr(KINDS[chosen.kind], path)
    if form.is_valid():
        asked = {PATHS.get(name, name): value for name, value in form.cleaned_data.items()}
        name, topic = asked.pop("name"), asked.pop("topic")
        with refusals_shown_on(form):
            if "try" in request.POST:
                context |= _trial(campaign, topic, asked)
            else:
                _check(name, **asked)
                return _start(access, {"name": name, **asked})
    return render(request, "runs/fetch.html", context | {"has_topics": bool(initial["topic"])})


@require_POST
def fetch_again(request: HttpRequest, slug: str, run_id: int) -> HttpResponse:
    access = authorize(request, slug, May.ORGANIZE)
    run = get_object_or_404(access.campaign.runs, pk=run_id)
    if CONNECTION not in run.settings:
        raise Refusal(f"{run} was not fetched from a search engine.")
    return _start(access, fetch_arguments(run))


def _start(access: Access, arguments: dict[str, Any]) -> HttpResponse:
    job = draft_job(
        campaign=access.campaign,
        user=access.user,
        title=f"Fetch {arguments['name']}",
        action=fetch_run,
        arguments=arguments,
        next_url=reverse("runs", args=[access.campaign.slug]),
    )
    return redirect(start_job(job))


def _initial(request: HttpRequest, campaign: Campaign, offered: list[Connection]) -> dict[str, Any]:
    topics = campaign.topics.filter(excluded_because="").exclude(title="")
    initial: dict[str, Any] = {"topic": topics.values_list("title", flat=True).first()}
    fetched = campaign.runs.filter(settings__has_key=CONNECTION)
    if (like := request.GET.get("like", "")).isdecimal() and len(like) < 18:
        earlier = fetch_arguments(get_object_or_404(fetched, pk=like))
        return initial | earlier | {"content": earlier["fields"]}
    for each in offered:
        if request.GET.get("connection", each.name) == each.name:
            usual = Engine(each, SearchRequest()).asked.request
            return initial | {"connection": each.name, "request": usual}
    return initial


def _check(name: str, connection: str, **asked: Any) -> None:
    if not name:
        raise Refusal("Give the run a name.")
    check_run_name(name)
    Engine(find_connection(connection, models=False), SearchRequest(**asked))


def _trial(campaign: Campaign, text: str, asked: dict[str, Any]) -> dict[str, Any]:
    topic = campaign.topics.filter(key=text).first() or campaign.topics.filter(title=text).first()
    if not topic:
        raise Refusal(f"There is no topic {text!r} to try. Give a topic's id or its title.")
    hits = try_request(topic=topic, **asked)
    return {"tried": topic, "hits": hits[:HITS_SHOWN], "hit_count": len(hits)}
