"""Joining a campaign, by invitation or by asking to take part."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.forms import UserCreationForm
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from campaigns.models import Campaign, User
from campaigns.people.invitations import accept, find_invitation, save_account
from campaigns.people.teams import apply_to_take_part
from poolhouse.web.access import signed_in_user
from poolhouse.web.forms import posted, refusals_shown_on, text_area
from poolhouse.web.sessions import BACKEND
from poolhouse.web.throttle import throttle


class SignUpForm(UserCreationForm):
    class Meta:
        model = User
        fields = ["username", "email"]
        help_texts = {
            "username": "Letters, digits and @ . + - _ only.",
            "email": "Optional. Used only to send you a password-reset link.",
        }

    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments)
        if not settings.SENDS_MAIL:
            del self.fields["email"]
        self.fields["password1"].help_text = "At least 8 characters, and not a common password."
        self.fields["password2"].help_text = ""


def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = find_invitation(token)
    if invitation is None:
        return render(request, "home/link_expired.html", status=404)
    destination = invitation.campaign or "index"
    if isinstance(request.user, User) and request.method == "POST":
        accept(invitation=invitation, user=request.user)
        return redirect(destination)
    form = SignUpForm(**posted(request))
    if form.is_valid():
        with refusals_shown_on(form):
            user = form.save(commit=False)
            accept(invitation=invitation, user=user)
            login(request, user, backend=BACKEND)
            return redirect(destination)
    return render(request, "home/join.html", {"invitation": invitation, "form": form})


class ApplicationForm(forms.Form):
    team_name = forms.CharField(label="Team", max_length=200)
    message = forms.CharField(
        required=False,
        max_length=2000,
        widget=text_area(3),
        help_text="Who you are, and how the organizers can reach you.",
    )


def apply(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = Campaign.objects.filter(slug=slug, open_sign_up=True).first()
    if campaign is None:
        signed_in_user(request)
        raise Http404
    user = request.user if isinstance(request.user, User) else None
    if user and campaign.memberships.filter(user=user, team__isnull=False).exists():
        return redirect("team", slug)
    form = ApplicationForm(**posted(request))
    account = None if user else SignUpForm(**posted(request))
    if campaign.takes_applications and form.is_valid() and (account is None or account.is_valid()):
        throttle("sign-ups per hour", request.META.get("REMOTE_ADDR"), most=200, seconds=3600)
        applicant = account.save(commit=False) if account else signed_in_user(request)
        with refusals_shown_on(form):
            with transaction.atomic():
                if account:
                    save_account(applicant)
                apply_to_take_part(campaign=campaign, user=applicant, **form.cleaned_data)
            if account:
                login(request, applicant, backend=BACKEND)
            return redirect("apply", slug)
    context = {
        "task": campaign,
        "form": form,
        "account": account,
        "application": user and campaign.applications.filter(user=user).first(),
    }
    return render(request, "home/apply.html", context)
