from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from campaigns.access import May, authorize
from campaigns.id_mappings import open_mismatches
from campaigns.models import Job
from campaigns.teams import waiting_applications
from poolhouse.checklist import checklist, next_step

LANDING_PAGES = {May.JUDGE: "desk", May.TAKE_PART: "team", May.READ_SCORES: "leaderboard"}


def show_campaign(request: HttpRequest, slug: str) -> HttpResponse:
    access = authorize(request, slug, May.VISIT)
    if not access.allows(May.ORGANIZE):
        for action, page in LANDING_PAGES.items():
            if access.allows(action):
                return redirect(page, slug)
        return render(request, "poolhouse/not_yet.html")
    steps = checklist(access.campaign)
    jobs = access.campaign.jobs.exclude(state=Job.State.DRAFT).defer("report", "uploads")[:5]
    context = {
        "steps": steps,
        "next": next_step(steps),
        "jobs": jobs,
        "applicants": waiting_applications(access.campaign).count(),
        "mismatches": open_mismatches(access.campaign),
    }
    return render(request, "poolhouse/home.html", context)
