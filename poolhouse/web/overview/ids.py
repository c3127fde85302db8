"""Ids that do not match, and the answers to proposed mappings."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from assessments.ids.answer import keep_ids, map_ids, reopen_ids
from campaigns.jobs.running import draft_job, start_job
from campaigns.models import IdMapping
from campaigns.people.access import May
from campaigns.topics import natural_order
from poolhouse.web.access import authorize

PAIRS_SHOWN = 300


def list_ids(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = authorize(request, slug, May.ORGANIZE).campaign
    mappings = campaign.id_mappings.all()
    proposals = []
    for mapping in mappings.exclude(state=IdMapping.State.ACCEPTED):
        shown = sorted(mapping.pairs, key=natural_order)[:PAIRS_SHOWN]
        pairs = {given: mapping.pairs[given] for given in shown}
        topics = campaign.topics.filter(key__in=pairs.values() if mapping.what == "topic" else [])
        titles = dict(topics.values_list("key", "title"))
        rows = [(given, meant, titles.get(meant, "")) for given, meant in pairs.items()]
        proposals.append({"mapping": mapping, "rows": rows, "more": len(mapping.pairs) - len(rows)})
    accepted = mappings.filter(state=IdMapping.State.ACCEPTED).defer("pairs", "runs")
    return render(request, "overview/ids.html", {"proposals": proposals, "accepted": accepted})


@require_POST
def answer_ids(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    access = authorize(request, slug, May.ORGANIZE)
    mapping = get_object_or_404(access.campaign.id_mappings.only("pk", "campaign"), pk=number)
    if "map" not in request.POST:
        action = reopen_ids if "reopen" in request.POST else keep_ids
        action(campaign=access.campaign, number=mapping.pk)
        return redirect("ids", slug)
    job = draft_job(
        campaign=access.campaign,
        user=access.user,
        title="Map ids",
        action=map_ids,
        arguments={"number": mapping.pk},
        next_url=reverse("ids", args=[slug]),
    )
    return redirect(start_job(job))
