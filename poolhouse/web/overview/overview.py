"""A campaign's front page, its jobs and its exports."""

from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from campaigns.id_mappings import open_mismatches
from campaigns.jobs.running import cancel_job
from campaigns.models import Job
from campaigns.people.access import May
from campaigns.people.teams import waiting_applications
from poolhouse import exports
from poolhouse.web.access import authorize
from poolhouse.web.downloads import download
from poolhouse.web.overview.checklist import checklist, next_step

LANDING_PAGES = {May.JUDGE: "desk", May.TAKE_PART: "team", May.READ_SCORES: "leaderboard"}


def show_overview(request: HttpRequest, slug: str) -> HttpResponse:
    access = authorize(request, slug, May.VISIT)
    if not access.allows(May.ORGANIZE):
        for action, page in LANDING_PAGES.items():
            if access.allows(action):
                return redirect(page, slug)
        return render(request, "overview/not_yet.html")
    steps = checklist(access.campaign)
    jobs = access.campaign.jobs.exclude(state=Job.State.DRAFT).defer("report", "uploads")[:5]
    context = {
        "steps": steps,
        "next": next_step(steps),
        "jobs": jobs,
        "applicants": waiting_applications(access.campaign).count(),
        "mismatches": open_mismatches(access.campaign),
    }
    return render(request, "overview/overview.html", context)


def show_job(request: HttpRequest, slug: str, job_id: int) -> HttpResponse:
    campaign = authorize(request, slug, May.ORGANIZE).campaign
    job = get_object_or_404(campaign.jobs, pk=job_id)
    outcomes = sorted(job.report.get("outcomes", []), key=lambda outcome: not outcome["errors"])
    partial = "#status" if "HX-Request" in request.headers else ""
    return render(request, f"overview/job.html{partial}", {"job": job, "outcomes": outcomes})


@require_POST
def stop_job(request: HttpRequest, slug: str, job_id: int) -> HttpResponse:
    job = get_object_or_404(authorize(request, slug, May.ORGANIZE).campaign.jobs, pk=job_id)
    cancel_job(job)
    return redirect(job)


def download_export(request: HttpRequest, slug: str, what: str) -> StreamingHttpResponse:
    chosen = exports.EXPORTS.get(what)
    access = authorize(request, slug, chosen.needs if chosen else May.ORGANIZE)
    if chosen is None:
        raise Http404
    options = exports.ExportOptions(
        format=request.GET.get("format", ""), release=request.GET.get("release", ""), marked=True
    )
    exported = exports.export(access, what, options)
    return download(exported.chunks, exported.file_name)
