"""The sources of judgments: people, imported files and models."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.text import slugify
from django.views.decorators.http import require_POST

from assessments.judgments.manage_sources import discount_person, opt_model, withdraw_source
from assessments.judgments.qrels import trec_lines
from assessments.judgments.sources import source_qrels, source_summaries
from assessments.models import Source
from campaigns.jobs.running import draft_job, start_job
from campaigns.people.access import Access, May
from poolhouse.web.access import authorize
from poolhouse.web.downloads import download
from poolhouse_core.report import Report


def list_sources(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = authorize(request, slug, May.ORGANIZE).campaign
    rows = [row for kind in Source.Kind for row in source_summaries(campaign, kind)]
    return render(request, "progress/sources.html", {"rows": rows})


def download_qrels(request: HttpRequest, slug: str, source_id: int) -> StreamingHttpResponse:
    source = get_object_or_404(
        authorize(request, slug, May.ORGANIZE).campaign.sources, pk=source_id
    )
    name = f"{slug}-{source.kind}-{slugify(source.name, allow_unicode=True)}.qrels"
    return download(trec_lines(source_qrels(source)), name)


@require_POST
def opt_in_or_out(request: HttpRequest, slug: str, source_id: int) -> HttpResponse:
    access = authorize(request, slug, May.ORGANIZE)
    source = get_object_or_404(access.campaign.sources, pk=source_id, kind=Source.Kind.MODEL)
    opted_in = request.POST.get("opt") == "in"
    title = "Opting a model in" if opted_in else "Opting a model out"
    return _start(access, title, opt_model, name=source.name, opted_in=opted_in)


@require_POST
def discount(request: HttpRequest, slug: str, source_id: int) -> HttpResponse:
    access = authorize(request, slug, May.ORGANIZE)
    source = get_object_or_404(access.campaign.sources, pk=source_id, kind=Source.Kind.PERSON)
    discounted = "undo" not in request.POST
    title = "Discounting an assessor" if discounted else "Counting an assessor again"
    return _start(access, title, discount_person, name=source.name, discounted=discounted)


@require_POST
def withdraw(request: HttpRequest, slug: str, source_id: int) -> HttpResponse:
    access = authorize(request, slug, May.ORGANIZE)
    source = get_object_or_404(access.campaign.sources, pk=source_id)
    return _start(access, "Withdrawing a source", withdraw_source, source_id=source.pk)


def _start(
    access: Access, title: str, action: Callable[..., Report], **arguments: Any
) -> HttpResponse:
    slug = access.campaign.slug
    job = draft_job(
        campaign=access.campaign,
        user=access.user,
        title=title,
        action=action,
        arguments=arguments,
        next_url=reverse("sources", args=[slug]),
    )
    return redirect("job", slug, start_job(job).pk)
