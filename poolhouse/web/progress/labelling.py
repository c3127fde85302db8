"""Labelling by a model: its prompt, a trial on judged pairs, the cost, and the failures."""

from dataclasses import asdict
from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.crypto import salted_hmac

from assessments.labelling.label import last_settings, start_labelling
from assessments.labelling.listing import labellers_with_totals
from assessments.labelling.plan import plan_labelling
from assessments.labelling.prompt import USUAL_PROMPT
from assessments.labelling.settings import USUAL_CHARACTERS, LabelSettings
from assessments.labelling.trial import TRIAL_PAIRS, TrialResult, try_prompt
from assessments.models import Label, PromptTrial
from campaigns.connections.managing import connections_to
from campaigns.jobs.running import draft_job, start_job
from campaigns.people.access import Access, May
from poolhouse.web.access import authorize
from poolhouse.web.forms import posted, refusals_shown_on, text_area

FAILURES_PER_PAGE = 50


class LabelForm(forms.Form):
    connection = forms.ChoiceField()
    model = forms.CharField(help_text="As its server names it.")
    prompt = forms.CharField(
        required=False,
        widget=text_area(9),
        help_text="{{scale}} and {{guidelines}} stand for the campaign's. The form of the reply, "
        "the topic and the fields that assessors see are added.",
    )
    characters = forms.IntegerField(
        label="Characters of each document", help_text="The rest is cut."
    )
    depth = forms.IntegerField(
        required=False, min_value=1, help_text="Besides the pool, label each run's top so many."
    )
    limit = forms.IntegerField(required=False, min_value=1, help_text="The most pairs in one job.")
    automatic = forms.BooleanField(label="Label each new run when it arrives", required=False)


def label(request: HttpRequest, slug: str) -> HttpResponse:
    access = authorize(request, slug, May.ORGANIZE)
    campaign, labellers = access.campaign, list(labellers_with_totals(access.campaign))
    trial = PromptTrial.objects.filter(campaign=campaign).first()
    just_tried = trial and not (labellers and labellers[0].used > trial.created)
    initial: dict[str, Any] = {"characters": USUAL_CHARACTERS}
    initial |= trial.settings if trial and just_tried else last_settings(campaign)
    form = LabelForm(
        initial=initial | {"prompt": initial.get("prompt") or USUAL_PROMPT}, **posted(request)
    )
    offered = [(each.name, f"{each}, at {each.address}") for each in connections_to(models=True)]
    form.fields["connection"].choices = offered  # type: ignore[attr-defined]
    context: dict[str, Any] = {}
    if form.is_valid():
        with refusals_shown_on(form):
            settings = LabelSettings(**form.cleaned_data)
            if "try" in request.POST:
                return _try(access, settings, f"{request.path}#trial")
            plan = plan_labelling(campaign, settings)
            # Nothing starts unless the cost on the page was that of these very settings.
            seen = salted_hmac("labelling", repr((settings, len(plan.pairs)))).hexdigest()
            if request.POST.get("start") == seen:
                job = start_labelling(
                    campaign=campaign, user=access.user, settings=settings, next_url=request.path
                )
                return redirect(job)
            context = {"plan": plan, "seen": seen}
    failures = Label.objects.filter(labeller__in=labellers[:1]).exclude(failure="")
    failures = failures.select_related("topic").order_by("topic", "document")
    context |= {
        "form": form,
        "has_connections": bool(offered),
        "labellers": labellers,
        "page": Paginator(failures, FAILURES_PER_PAGE).get_page(request.GET.get("page")),
        "trial": trial,
        "result": trial and TrialResult.of(trial),
        "trial_pairs": TRIAL_PAIRS,
    }
    return render(request, "progress/labelling.html", context)


def _try(access: Access, settings: LabelSettings, next_url: str) -> HttpResponse:
    job = draft_job(
        campaign=access.campaign,
        user=access.user,
        title=f"Try a prompt with {settings.model}",
        action=try_prompt,
        arguments=asdict(settings),
        next_url=next_url,
    )
    return redirect(start_job(job))
