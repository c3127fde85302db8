"""Members, invitations and requests to take part."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from campaigns.models import Role, User
from campaigns.people.access import May
from campaigns.people.accounts import reset_link, set_active
from campaigns.people.invitations import invite, open_invitations, remove_member
from campaigns.people.teams import approve, decline, find_team, waiting_applications
from poolhouse.web.access import authorize
from poolhouse.web.forms import full_url, posted, refusals_shown_on
from poolhouse_core.refusal import Refusal

MEMBERS_PER_PAGE = 100


class InviteForm(forms.Form):
    role = forms.ChoiceField(
        choices=[
            (Role.ASSESSOR.value, "Assessor"),
            (Role.ORGANIZER.value, "Co-organizer"),
            (Role.PARTICIPANT.value, "Participant, who submits runs"),
        ]
    )
    team = forms.CharField(max_length=200, required=False, help_text="For a participant only.")
    label = forms.CharField(
        label="For whom",
        max_length=100,
        required=False,
        help_text="Optional. Only organizers see this.",
    )


def list_people(request: HttpRequest, slug: str) -> HttpResponse:
    access = authorize(request, slug, May.ORGANIZE)
    campaign, form = access.campaign, InviteForm(**posted(request))
    if form.is_valid():
        with refusals_shown_on(form):
            path = invite(campaign=campaign, issuer=access.user, **form.cleaned_data)
            messages.success(request, "Made an invitation link.")
            return _show_link_once(request, slug, path)
    teams = list(campaign.teams.all())
    members = campaign.memberships.select_related("user", "team").order_by("role", "pk")
    context = {
        "form": form,
        "new_link": request.session.pop("new_link", None),
        "page": Paginator(members, MEMBERS_PER_PAGE).get_page(request.GET.get("page")),
        "invitations": open_invitations()
        .filter(campaign=campaign)
        .select_related("team")
        .order_by("pk"),
        "applications": [
            (application, find_team(teams, application.team_name))
            for application in waiting_applications(campaign).select_related("user")
        ],
    }
    return render(request, "people/people.html", context)


@require_POST
def remove_person(request: HttpRequest, slug: str, membership_id: int) -> HttpResponse:
    access = authorize(request, slug, May.ORGANIZE)
    membership = get_object_or_404(access.campaign.memberships, pk=membership_id)
    remove_member(membership=membership)
    messages.success(
        request, f"Removed {membership.user} as {membership.role}. Judgments are kept."
    )
    return redirect("index") if membership.user == access.user else redirect("people", slug)


@require_POST
def revoke_invitation(request: HttpRequest, slug: str, invitation_id: int) -> HttpResponse:
    campaign = authorize(request, slug, May.ORGANIZE).campaign
    invitation = get_object_or_404(campaign.invitations, pk=invitation_id)
    invitation.delete()
    messages.success(
        request, f"The link for {invitation.label or 'a new ' + invitation.role} no longer works."
    )
    return redirect("people", slug)


@require_POST
def reset_password(request: HttpRequest, slug: str, membership_id: int) -> HttpResponse:
    user = _account_to_manage(request, slug, membership_id)
    messages.success(request, f"Made a password-reset link for {user}.")
    return _show_link_once(request, slug, reset_link(user=user))


@require_POST
def switch_account(request: HttpRequest, slug: str, membership_id: int) -> HttpResponse:
    user = _account_to_manage(request, slug, membership_id)
    set_active(user=user, active="activate" in request.POST)
    messages.success(request, f"{'Activated' if user.is_active else 'Deactivated'} {user}.")
    return redirect("people", slug)


@require_POST
def answer_application(request: HttpRequest, slug: str, application_id: int) -> HttpResponse:
    campaign = authorize(request, slug, May.ORGANIZE).campaign
    application = get_object_or_404(waiting_applications(campaign), pk=application_id)
    if "approve" in request.POST:
        approve(application=application, team_name=request.POST.get("team", ""))
        messages.success(request, f"{application.user} is in the team {application.team_name}.")
    else:
        decline(application=application)
        messages.success(request, f"Declined {application.user}.")
    return redirect("people", slug)


def _account_to_manage(request: HttpRequest, slug: str, membership_id: int) -> User:
    access = authorize(request, slug, May.ORGANIZE)
    user = get_object_or_404(access.campaign.memberships, pk=membership_id).user
    if user == access.user:
        raise Refusal("This is your own account. Change its password on your account page.")
    if not access.user.is_superuser:
        raise Refusal(
            "Only the owner of this installation can reset or deactivate an account, since it may "
            "belong to other campaigns, now or later. You can remove its role here."
        )
    return user


def _show_link_once(request: HttpRequest, slug: str, path: str) -> HttpResponse:
    request.session["new_link"] = full_url(request, path)
    return redirect("people", slug)
