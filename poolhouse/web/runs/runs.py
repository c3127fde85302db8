"""The list of runs, and editing or withdrawing one."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from campaigns.people.access import May
from poolhouse.web.access import authorize
from poolhouse.web.forms import EditForm, posted, refusals_shown_on, text_area
from pooling.models import Run
from pooling.runs.editing import update_run


class RunForm(EditForm):
    name = forms.CharField(max_length=200)
    team = forms.CharField(max_length=200, required=False)
    kind = forms.ChoiceField(label="Type", choices=Run.Kind.choices)
    priority = forms.IntegerField(
        label="Pooling priority", min_value=1, max_value=999, help_text="1 is pooled first."
    )
    description = forms.CharField(required=False, widget=text_area(3))


def list_runs(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = authorize(request, slug, May.ORGANIZE).campaign
    runs = campaign.runs.select_related("team").order_by("withdrawn", "name")
    return render(request, "runs/runs.html", {"runs": runs})


def edit_run(request: HttpRequest, slug: str, run_id: int) -> HttpResponse:
    run = get_object_or_404(authorize(request, slug, May.ORGANIZE).campaign.runs, pk=run_id)
    initial = {name: getattr(run, name) for name in RunForm.base_fields}
    form = RunForm(initial=initial, **posted(request))
    if form.is_valid():
        with refusals_shown_on(form):
            update_run(run=run, **form.cleaned_data)
            messages.success(request, f"Saved {run.name}.")
            return redirect("runs", slug)
    return render(request, "runs/run.html", {"run": run, "form": form})


@require_POST
def withdraw_run(request: HttpRequest, slug: str, run_id: int) -> HttpResponse:
    run = get_object_or_404(authorize(request, slug, May.ORGANIZE).campaign.runs, pk=run_id)
    update_run(run=run, withdrawn="restore" not in request.POST)
    messages.success(request, f"{'Withdrew' if run.withdrawn else 'Restored'} {run.name}.")
    return redirect("runs", slug)
