from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from campaigns.access import signed_in_user
from campaigns.lifecycle import create_campaign
from campaigns.models import Application, Campaign, Membership, Role, User
from campaigns.views.forms import posted, refusals_shown_on
from campaigns.views.settings import DetailsForm


def list_campaigns(request: HttpRequest) -> HttpResponse:
    roles: dict[Campaign, list[str]] = {}
    held = Membership.objects.filter(user_id=request.user.pk or 0).select_related("campaign")
    for membership in held.order_by("campaign__name", "-role"):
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
        "unclaimed": not User.objects.exists(),
    }
    return render(request, "poolhouse/index.html", context)


def land(request: HttpRequest) -> HttpResponse:
    """After signing in, someone who only judges goes straight to their next document."""
    held = list(signed_in_user(request).memberships.select_related("campaign"))
    if len(held) == 1 and held[0].role != Role.ORGANIZER:
        return redirect(held[0].campaign)
    return redirect("index")


def new_campaign(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    if not user.may_create_campaigns:
        raise Http404
    form = DetailsForm(**posted(request))
    if form.is_valid():
        with refusals_shown_on(form):
            return redirect(create_campaign(organizer=user, **form.cleaned_data))
    return render(request, "poolhouse/new_campaign.html", {"form": form})
