"""Planning and drawing a sample of the pool."""

from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from assessments.planning.sample import current_choices, plan_notes, plan_sample, take_sample
from assessments.queue.progress import summary
from campaigns.jobs.running import draft_job, start_job
from campaigns.people.access import May
from evaluation.reports.estimates import bias_warning, estimates_of, recall_table
from evaluation.scores.context import ScoreContext, read_scores
from poolhouse.web.access import authorize
from poolhouse.web.forms import refusals_shown_on
from poolhouse.web.pool.pool import posted_or_queried, runs_per_team_field
from pooling.models import Pool
from pooling.pools.priority import pool_changes
from pooling.sampling.design import MAX_SEED, Design

TOPICS_PER_PAGE = 100


class SampleForm(forms.Form):
    strata = forms.CharField(
        label="Strata and rates",
        max_length=500,
        widget=forms.TextInput({"spellcheck": "false"}),
        help_text="Each stratum’s last rank and its rate. “10:100%, 100:20%” judges every run’s "
        "top 10, and a fifth of the rest of the depth-100 pool.",
    )
    seed = forms.IntegerField(min_value=0, max_value=MAX_SEED)
    runs_per_team = runs_per_team_field()
    uses_earlier_grades = forms.BooleanField(
        label="Count earlier grades in full",
        required=False,
        help_text="Pairs that are already graded count without being sampled. Turn this off to "
        "try rates on a collection that is already judged.",
    )


def plan_sampling(request: HttpRequest, slug: str) -> HttpResponse:
    access = authorize(request, slug, May.ORGANIZE)
    campaign, scoring = access.campaign, read_scores(request, access, [])
    form = SampleForm(**posted_or_queried(request, "strata", current_choices(campaign)))
    ready = campaign.runs.filter(withdrawn=False).exists()
    context = {
        "ready": ready,
        "form": form,
        "scoring": scoring,
        "pool": Pool.objects.filter(campaign=campaign).first(),
        "work": summary(campaign),
        "changes": pool_changes(campaign),
    }
    if ready and (form.is_valid() or not (form.is_bound or scoring.sample)):
        chosen = form.cleaned_data if form.is_bound else form.initial
        with refusals_shown_on(form):
            design = Design.of(chosen["strata"], chosen["seed"], chosen["runs_per_team"])
            if request.method == "POST":
                job = draft_job(
                    campaign=campaign,
                    user=access.user,
                    title="Draw the sample",
                    action=take_sample,
                    arguments=chosen,
                    next_url=request.path,
                )
                return redirect(start_job(job))
            plan = plan_sample(campaign, design, chosen["uses_earlier_grades"])
            context |= {"plan": plan, "notes": plan_notes(plan)}
    if scoring.sample and not form.is_bound:
        context |= _estimates(scoring, request.GET.get("page"))
    return render(request, "pool/sampling.html", context)


def _estimates(scoring: ScoreContext, page: str | None) -> dict[str, Any]:
    estimates = estimates_of(scoring)
    return {
        "estimates": estimates,
        "design": scoring.sample.design if scoring.sample and not scoring.sample.imported else None,
        "bias_warning": bias_warning(scoring),
        "page": Paginator(estimates.topics, TOPICS_PER_PAGE).get_page(page),
        "recalls": recall_table(scoring, estimates).rows,
    }
