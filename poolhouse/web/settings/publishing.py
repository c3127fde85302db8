"""Choosing what the public sees."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from campaigns.people.access import May
from evaluation.models import Release
from evaluation.releases.publishing import publish
from evaluation.releases.store import published_release
from poolhouse.web.access import authorize
from poolhouse.web.forms import EditForm, posted, refusals_shown_on


class PublishForm(EditForm):
    scores = forms.BooleanField(label="Scores", required=False, help_text="The leaderboard.")
    qrels = forms.BooleanField(label="Qrels", required=False, help_text="The official grades.")
    rankings = forms.BooleanField(
        label="Ranked lists", required=False, help_text="What each run retrieved."
    )
    text = forms.BooleanField(
        label="Document text", required=False, help_text="Check the collection's licence first."
    )
    release = forms.ModelChoiceField(
        Release.objects.none(),
        label="Scores and qrels come from",
        required=False,
        to_field_name="name",
        empty_label="The live judgments",
        help_text="With a release, nothing judged after it is shown.",
    )
    anonymous = forms.BooleanField(
        label="Show teams anonymously",
        required=False,
        help_text="Runs and teams get numbers instead of names. Each team still sees its own.",
    )


def edit_publishing(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = authorize(request, slug, May.ORGANIZE).campaign
    initial = {
        "scores": campaign.scores_public,
        "qrels": campaign.qrels_public,
        "rankings": campaign.rankings_public,
        "text": campaign.text_public,
        "release": published_release(campaign),
        "anonymous": campaign.teams_anonymous,
    }
    form = PublishForm(initial=initial, **posted(request))
    form.fields["release"].queryset = campaign.releases.all()  # type: ignore[attr-defined]
    if form.is_valid():
        with refusals_shown_on(form):
            publish(campaign=campaign, **form.cleaned_data)
            state = "public" if campaign.scores_public else "private"
            messages.success(request, f"The leaderboard is {state}.")
            return redirect("publishing", slug)
    return render(request, "settings/publishing.html", {"form": form})
