"""The list of releases, and the changes between two."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render

from campaigns.people.access import May
from evaluation.releases.changes import compare_releases
from evaluation.releases.store import (
    LIVE,
    LONGEST_NAME,
    find_release,
    judging_counts,
    make_release,
    published_release,
    release_table,
)
from evaluation.scores.headings import figure
from poolhouse.web.access import authorize
from poolhouse.web.downloads import table_response
from poolhouse.web.forms import posted, refusals_shown_on, text_area
from poolhouse.web.leaderboard.choices import chosen_measure

GRADES_SHOWN = 100


class ReleaseForm(forms.Form):
    name = forms.CharField(max_length=LONGEST_NAME, help_text="Such as v1, or round 2.")
    note = forms.CharField(required=False, widget=text_area(2), help_text="What is new in it.")


def list_releases(request: HttpRequest, slug: str) -> HttpResponseBase:
    campaign = authorize(request, slug, May.ORGANIZE).campaign
    if format := request.GET.get("format"):
        return table_response(release_table(campaign), format, f"{slug}-releases")
    form = ReleaseForm(**posted(request))
    if form.is_valid():
        with refusals_shown_on(form):
            release = make_release(campaign=campaign, **form.cleaned_data)
            messages.success(request, f"Froze the qrels as {release}.")
            return redirect("releases", slug)
    releases = list(campaign.releases.all())
    context = {
        "form": form,
        "releases": releases,
        "published": published_release(campaign) if campaign.scores_public else None,
        "waiting": judging_counts(campaign)[1],
    }
    return render(request, "leaderboard/releases.html", context)


def show_changes(request: HttpRequest, slug: str) -> HttpResponseBase:
    access = authorize(request, slug, May.ORGANIZE)
    campaign = access.campaign
    measure, offered = chosen_measure(access, request.GET)
    names = [*campaign.releases.values_list("name", flat=True)]
    before = find_release(campaign, request.GET.get("before", names[0] if names else LIVE))
    after = find_release(campaign, request.GET.get("after"))
    changes = compare_releases(access, before, after, measure)
    if format := request.GET.get("format"):
        table = changes.table(of_grades=request.GET.get("table") == "grades")
        return table_response(table, format, f"{slug}-release-changes")
    context = {
        "changes": changes,
        "names": [LIVE, *names],
        "measures": offered,
        "moves": [
            (move, *(figure(measure, value) for value in (move.before, move.after, move.change)))
            for move in changes.moves
        ],
        "grades": changes.grades.head(GRADES_SHOWN).rows(),
    }
    return render(request, "leaderboard/release_changes.html", context)
