"""The pages outside any campaign: the campaign list, a new campaign, the demo and health."""

from django.conf import settings
from django.contrib.auth import login
from django.db import DatabaseError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from campaigns.lifecycle import create_campaign
from campaigns.models import Application, Campaign, Membership, Role, User
from poolhouse.web.access import signed_in_user
from poolhouse.web.forms import posted, refusals_shown_on
from poolhouse.web.sessions import BACKEND
from poolhouse.web.settings.settings import DetailsForm


def list_campaigns(request: HttpRequest) -> HttpResponse:
    roles: dict[Campaign, list[str]] = {}
    memberships = Membership.objects.filter(user_id=request.user.pk or 0).select_related("campaign")
    for membership in memberships.order_by("campaign__name", "-role"):
        roles.setdefault(membership.campaign, []).append(membership.role)
    asked = Application.objects.filter(user_id=request.user.pk or 0).select_related("campaign")
    applications = {each.campaign: each for each in asked if each.campaign not in roles}
    context = {
        "applications": applications.values(),
        "mine": roles.items(),
        "public": [
            each for each in Campaign.objects.filter(scores_public=True) if each not in roles
        ],
        "inviting": [
            each
            for each in Campaign.objects.filter(open_sign_up=True)
            if each.takes_applications and each not in roles and each not in applications
        ],
        "has_no_users": not User.objects.exists(),
    }
    return render(request, "home/campaigns.html", context)


def redirect_after_sign_in(request: HttpRequest) -> HttpResponse:
    """An assessor or participant in one campaign goes straight to it."""
    memberships = list(signed_in_user(request).memberships.select_related("campaign"))
    if len(memberships) == 1 and memberships[0].role != Role.ORGANIZER:
        return redirect(memberships[0].campaign)
    return redirect("index")


def new_campaign(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    if not user.may_create_campaigns:
        raise Http404
    form = DetailsForm(**posted(request))
    if form.is_valid():
        with refusals_shown_on(form):
            return redirect(create_campaign(organizer=user, **form.cleaned_data))
    return render(request, "home/new_campaign.html", {"form": form})


@require_POST
def enter_demo(request: HttpRequest) -> HttpResponse:
    # Only the demo's owner has no password, so this never signs in to a real installation.
    visitor = User.objects.filter(is_superuser=True).first()
    if not settings.DEMO or visitor is None or visitor.has_usable_password():
        raise Http404
    login(request, visitor, backend=BACKEND)
    campaign = Campaign.objects.order_by("pk").first()
    if campaign is None:
        return redirect("index")
    return redirect("campaign" if "overview" in request.POST else "desk", campaign.slug)


def check_health(request: HttpRequest) -> JsonResponse:
    try:
        Campaign.objects.exists()
    except DatabaseError:
        return JsonResponse({"status": "the database does not answer"}, status=503)
    return JsonResponse({"status": "ok"})
