"""A participant's pages: submitting, reading and withdrawing the team's runs."""

from itertools import count

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from campaigns.models import Team
from campaigns.people.access import May
from campaigns.topics import topic_lines
from poolhouse.web.access import authorize
from poolhouse.web.downloads import download
from poolhouse.web.forms import EditForm, input_file, posted, refusals_shown_on, text_area
from poolhouse_core.refusal import Refusal
from pooling.models import Run
from pooling.runs.participation import (
    describe_own_run,
    submit_run,
    why_closed,
    why_full,
    withdraw_own_run,
)
from pooling.runs.run_import import DETAILS


class SubmissionForm(forms.Form):
    file = forms.FileField(
        label="Run file",
        allow_empty_file=True,
        help_text="Lines of topic Q0 document rank score tag, gzipped or not. The tag is its name.",
    )
    description = forms.CharField(
        required=False, max_length=5000, widget=text_area(3), help_text="How the system works."
    )
    kind = forms.ChoiceField(
        label="Type",
        choices=[
            (Run.Kind.AUTOMATIC.value, "Automatic: no person saw the topics first"),
            (Run.Kind.MANUAL.value, "Manual: a person took part"),
        ],
    )
    priority = forms.IntegerField(
        label="Pooling priority",
        min_value=1,
        max_value=999,
        help_text="If not every run can be pooled, your lowest numbers go first.",
    )


class OwnRunForm(SubmissionForm, EditForm):
    file = forms.FileField(
        label="Run file",
        required=False,
        allow_empty_file=True,
        help_text="Optional: a new file replaces this run.",
    )


def show_team(request: HttpRequest, slug: str) -> HttpResponse:
    team = authorize(request, slug, May.TAKE_PART).team
    runs = team.runs.order_by("withdrawn", "priority", "pk")
    used = {run.priority for run in runs if not run.withdrawn}
    initial = {"priority": next(priority for priority in count(1) if priority not in used)}
    form = SubmissionForm(initial=initial, **posted(request))
    if form.is_valid():
        with refusals_shown_on(form):
            file = input_file(form.cleaned_data.pop("file"))
            return _accepted(request, submit_run(team=team, file=file, **form.cleaned_data))
    closed = why_closed(team.campaign) or why_full(team)
    context = {"team": team, "runs": runs, "form": form, "closed": closed}
    return render(request, "team/team.html", context)


def show_own_run(request: HttpRequest, slug: str, run_id: int) -> HttpResponse:
    team = authorize(request, slug, May.TAKE_PART).team
    run = get_object_or_404(team.runs, pk=run_id)
    form = OwnRunForm(initial={name: getattr(run, name) for name in DETAILS}, **posted(request))
    if form.is_valid():
        with refusals_shown_on(form):
            details = {name: form.cleaned_data[name] for name in DETAILS}
            chosen = _chosen_run(request, team, run)
            if upload := form.cleaned_data["file"]:
                file = input_file(upload)
                accepted = submit_run(team=team, file=file, replacing=chosen, **details)
                return _accepted(request, accepted)
            if chosen is None:
                raise Refusal("A new run needs a file. Choose one.")
            describe_own_run(run=chosen, **details)
            messages.success(request, f"Saved {chosen.name}.")
            return redirect("team", slug)
    context: dict[str, object] = {"run": run, "form": form}
    if form.is_bound and run.withdrawn:
        form["file"].help_text = "If you sent a file, choose it again."
        context |= {"current": team.runs.filter(withdrawn=False), "is_stale": True}
    return render(request, "team/own_run.html", context)


def _chosen_run(request: HttpRequest, team: Team, run: Run) -> Run | None:
    """If the page's run was withdrawn meanwhile, the user picks another, or None for a new one."""
    if (instead := request.POST.get("instead")) == "new":
        return None
    return next((each for each in team.runs.all() if str(each.pk) == instead), run)


@require_POST
def withdraw(request: HttpRequest, slug: str, run_id: int) -> HttpResponse:
    run = get_object_or_404(authorize(request, slug, May.TAKE_PART).team.runs, pk=run_id)
    withdraw_own_run(run=run)
    messages.success(request, f"Withdrew {run.name}.")
    return redirect("team", slug)


def download_topics(request: HttpRequest, slug: str) -> StreamingHttpResponse:
    campaign = authorize(request, slug, May.READ_TOPICS).campaign
    return download(topic_lines(campaign), f"{slug}-topics.jsonl")


def _accepted(request: HttpRequest, run: Run) -> HttpResponse:
    messages.success(request, f"Accepted {run.name}.")
    return redirect("own-run", run.campaign.slug, run.pk)
