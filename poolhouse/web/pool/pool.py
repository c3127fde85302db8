"""Building a pool to a depth or a budget, what each run adds, and what it holds."""

from dataclasses import asdict
from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render

from assessments.planning.adaptive_state import budget_use, current_state
from assessments.planning.contributions import contributions
from assessments.planning.cost import EACH_TOPIC, HOURS, IN_ALL, pace_of, spec_for
from assessments.planning.pool import make_pool, preview, preview_depths
from assessments.queue.progress import summary
from campaigns.jobs.running import draft_job, start_job
from campaigns.models import Campaign
from campaigns.people.access import Access, May
from poolhouse.web.access import authorize
from poolhouse.web.downloads import download
from poolhouse.web.forms import posted, refusals_shown_on
from pooling.models import Pool, PoolEntry
from pooling.pools.entries import documents_without_text, reason_lines
from pooling.pools.priority import pool_changes
from pooling.pools.selection import MAX_DEPTH, MAX_RUNS_PER_TEAM, USUAL_DEPTH, PoolSpec
from pooling.strategies import BY_DEPTH, STRATEGIES, strategy

PER_TOPIC = "depth-per-topic"

FIRST_DEPTH = 10


def posted_or_queried(request: HttpRequest, field: str, initial: dict[str, Any]) -> dict[str, Any]:
    """Binds a form to what was posted, or else to the URL's query if it has `field`."""
    in_url = {"data": request.GET} if field in request.GET else {}
    return {"initial": initial} | in_url | posted(request)


def strategy_choices() -> list[tuple[str, str]]:
    return [(name, f"{strategy(name).title}. {strategy(name).summary}") for name in STRATEGIES]


def budget_choices() -> list[tuple[str, str]]:
    first, *rest = strategy_choices()
    return [
        first,
        (
            PER_TOPIC,
            "Depth per topic. Each topic goes as deep as an equal share of the budget allows.",
        ),
        *rest,
    ]


def runs_per_team_field() -> forms.IntegerField:
    return forms.IntegerField(
        label="Runs per team",
        required=False,
        min_value=1,
        max_value=MAX_RUNS_PER_TEAM,
        widget=forms.NumberInput({"placeholder": "all"}),
    )


class DepthForm(forms.Form):
    depth = forms.IntegerField(min_value=1, max_value=MAX_DEPTH)
    runs_per_team = runs_per_team_field()


class BudgetForm(forms.Form):
    amount = forms.FloatField(label="Budget", min_value=0)
    unit = forms.ChoiceField(
        label="Unit",
        choices=[
            (IN_ALL, "judgments in total"),
            (EACH_TOPIC, "judgments per topic"),
            (HOURS, "hours"),
        ],
    )
    strategy = forms.ChoiceField(choices=budget_choices, widget=forms.RadioSelect)
    depth = forms.IntegerField(
        label="Maximum depth",
        required=False,
        min_value=1,
        max_value=MAX_DEPTH,
        help_text=f"If empty, a fixed depth has no limit. Other strategies stop at {USUAL_DEPTH}.",
    )
    warm_up = forms.IntegerField(
        label="Warm-up depth",
        required=False,
        min_value=0,
        max_value=MAX_DEPTH,
        help_text="Every run is judged to this depth first. If empty, an adaptive strategy "
        "keeps its current warm-up, or spends up to a third of the budget on one.",
    )
    runs_per_team = runs_per_team_field()

    def clean(self) -> dict[str, Any]:
        chosen = self.cleaned_data
        if chosen.get("strategy") in (BY_DEPTH, PER_TOPIC):
            per_topic = chosen["strategy"] == PER_TOPIC
            chosen |= {"strategy": BY_DEPTH, "per_topic": per_topic, "warm_up": None}
        return chosen


def plan_pool(request: HttpRequest, slug: str) -> HttpResponse:
    access = authorize(request, slug, May.ORGANIZE)
    campaign, context = access.campaign, _status(access.campaign)
    form = DepthForm(**posted_or_queried(request, "depth", _depth_choices(context["pool"])))
    if context["ready"] and (form.is_valid() or not form.is_bound):
        with refusals_shown_on(form):
            spec = spec_for(campaign, **(form.cleaned_data if form.is_bound else form.initial))
            if request.method == "POST":
                return _build_or_preview(request, access, spec)
            previews = preview_depths(campaign, spec)
            lacks_text = any(each.without_text for each in previews)
            context |= {"previews": previews, "depth": spec.depth, "lacks_text": lacks_text}
    return render(request, "pool/pool.html", context | {"form": form})


def plan_budget(request: HttpRequest, slug: str) -> HttpResponse:
    access = authorize(request, slug, May.ORGANIZE)
    campaign, context = access.campaign, _status(access.campaign)
    form = BudgetForm(**posted_or_queried(request, "amount", _budget_choices(context["pool"])))
    if context["ready"] and form.is_valid():
        with refusals_shown_on(form):
            spec = spec_for(campaign, **form.cleaned_data)
            [context["preview"]], context["spec"] = preview(campaign, [spec]), spec
            if request.method == "POST":
                return _build_or_preview(request, access, spec)
    return render(request, "pool/budget.html", context | {"form": form})


def show_contributions(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = authorize(request, slug, May.ORGANIZE).campaign
    context = _status(campaign)
    form = DepthForm(**posted_or_queried(request, "depth", _depth_choices(context["pool"])))
    if context["ready"] and (form.is_valid() or not form.is_bound):
        with refusals_shown_on(form):
            chosen = form.cleaned_data if form.is_bound else form.initial
            context["by_run"], context["by_team"] = contributions(campaign, **chosen)
    return render(request, "pool/contributions.html", context | {"form": form})


def show_contents(request: HttpRequest, slug: str) -> HttpResponseBase:
    campaign = authorize(request, slug, May.ORGANIZE).campaign
    if request.GET.get("format") == "csv":
        return download(reason_lines(campaign), f"{campaign.slug}-pool.csv")
    if request.GET.get("format") == "passed-over":
        state = current_state(campaign)
        documents = sorted(set(budget_use(state).unreadable)) if state else []
        return download((f"{each}\n" for each in documents), f"{campaign.slug}-passed-over.txt")
    entries = PoolEntry.objects.filter(topic__campaign=campaign, topic__excluded_because="")
    context = _status(campaign) | {
        "reasons": entries.values("reason").annotate(pairs=Count("pk")).order_by("-pairs"),
        "page": Paginator(documents_without_text(campaign), 200).get_page(request.GET.get("page")),
    }
    return render(request, "pool/contents.html", context)


def _build_or_preview(request: HttpRequest, access: Access, spec: PoolSpec) -> HttpResponse:
    if "preview" in request.POST:
        query = request.POST.copy()
        for name in ("preview", "csrfmiddlewaretoken"):
            query.pop(name, None)
        return redirect(f"{request.path}?{query.urlencode()}")
    job = draft_job(
        campaign=access.campaign,
        user=access.user,
        title="Build the pool",
        action=make_pool,
        arguments=asdict(spec),
        next_url=request.path,
    )
    return redirect(start_job(job))


def _status(campaign: Campaign) -> dict[str, Any]:
    state = current_state(campaign)
    return {
        "ready": campaign.runs.filter(withdrawn=False).exists(),
        "pool": Pool.objects.filter(campaign=campaign).first(),
        "work": summary(campaign),
        "changes": pool_changes(campaign),
        "pace": pace_of(campaign),
        "budget_use": budget_use(state) if state else None,
    }


def _depth_choices(pool: Pool | None) -> dict[str, Any]:
    return {
        "depth": pool.depth if pool else FIRST_DEPTH,
        "runs_per_team": pool and pool.runs_per_team,
    }


def _budget_choices(pool: Pool | None) -> dict[str, Any]:
    if not (pool and pool.budget and pool.strategy in STRATEGIES):
        return {"strategy": BY_DEPTH, "runs_per_team": pool and pool.runs_per_team}
    deeper = {} if pool.strategy == BY_DEPTH else {"depth": pool.depth, "warm_up": pool.warm_up}
    return deeper | {
        "amount": pool.budget,
        "unit": IN_ALL,
        "strategy": PER_TOPIC if pool.per_topic else pool.strategy,
        "runs_per_team": pool.runs_per_team,
    }
