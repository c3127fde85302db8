from itertools import count

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from campaigns.access import May, authorize
from campaigns.topics import topic_lines
from campaigns.views.download import download
from campaigns.views.forms import input_file, posted, refusals_shown_on, text_area
from pooling.models import Run
from pooling.participation import (
    describe_own_run,
    submit_run,
    why_closed,
    why_full,
    withdraw_own_run,
)

DETAILS = ["description", "kind", "priority"]


class SubmissionForm(forms.Form):
    file = forms.FileField(
        label="Run file",
        allow_empty_file=True,
        help_text="Lines of topic Q0 document rank score tag, gzipped or not. The tag names it.",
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
    return render(request, "pooling/team.html", context)


def show_own_run(request: HttpRequest, slug: str, run_id: int) -> HttpResponse:
    team = authorize(request, slug, May.TAKE_PART).team
    run = get_object_or_404(team.runs, pk=run_id)
    form = SubmissionForm(initial={name: getattr(run, name) for name in DETAILS}, **posted(request))
    form.fields["file"].required = False
    form.fields["file"].help_text = "Optional: a new file replaces this run."
    if form.is_valid() and not run.withdrawn:
        with refusals_shown_on(form):
            if upload := form.cleaned_data.pop("file"):
                file = input_file(upload)
                run = submit_run(team=team, file=file, replacing=run, **form.cleaned_data)
                return _accepted(request, run)
            describe_own_run(run=run, **form.cleaned_data)
            messages.success(request, f"Saved {run.name}.")
            return redirect("team", slug)
    return render(request, "pooling/own_run.html", {"run": run, "form": form})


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
