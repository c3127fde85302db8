from dataclasses import asdict
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render

from assessments.adaptive.budget import outlook
from assessments.adaptive.picture import current_picture
from assessments.planning.contributions import contributions
from assessments.planning.make import make_pool
from assessments.planning.pace import IN_ALL, pace_of, recipe_for
from assessments.planning.preview import preview, preview_depths
from assessments.progress import summary
from assessments.views.pool_forms import PER_TOPIC, BudgetForm, DepthForm, asked
from campaigns.access import Access, May, authorize
from campaigns.jobs import draft_job, start_job
from campaigns.models import Campaign
from campaigns.views.download import download
from campaigns.views.forms import refusals_shown_on
from pooling.contents import documents_without_text, reason_lines
from pooling.models import Pool, PoolEntry
from pooling.priority import pool_changes
from pooling.recipe import Recipe
from pooling.strategies import BY_DEPTH, STRATEGIES

FIRST_DEPTH = 10


def plan_pool(request: HttpRequest, slug: str) -> HttpResponse:
    access = authorize(request, slug, May.ORGANIZE)
    campaign, context = access.campaign, _standing(access.campaign)
    form = DepthForm(**asked(request, "depth", _depth_choices(context["pool"])))
    if context["ready"] and (form.is_valid() or not form.is_bound):
        with refusals_shown_on(form):
            recipe = recipe_for(campaign, **(form.cleaned_data if form.is_bound else form.initial))
            if request.method == "POST":
                return _build_or_preview(request, access, recipe)
            previews = preview_depths(campaign, recipe)
            lacks_text = any(each.without_text for each in previews)
            context |= {"previews": previews, "depth": recipe.depth, "lacks_text": lacks_text}
    return render(request, "assessments/pool.html", context | {"form": form})


def plan_budget(request: HttpRequest, slug: str) -> HttpResponse:
    access = authorize(request, slug, May.ORGANIZE)
    campaign, context = access.campaign, _standing(access.campaign)
    form = BudgetForm(**asked(request, "amount", _budget_choices(context["pool"])))
    if context["ready"] and form.is_valid():
        with refusals_shown_on(form):
            recipe = recipe_for(campaign, **form.cleaned_data)
            [context["preview"]], context["recipe"] = preview(campaign, [recipe]), recipe
            if request.method == "POST":
                return _build_or_preview(request, access, recipe)
    return render(request, "assessments/pool_budget.html", context | {"form": form})


def show_contributions(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = authorize(request, slug, May.ORGANIZE).campaign
    context = _standing(campaign)
    form = DepthForm(**asked(request, "depth", _depth_choices(context["pool"])))
    if context["ready"] and (form.is_valid() or not form.is_bound):
        with refusals_shown_on(form):
            chosen = form.cleaned_data if form.is_bound else form.initial
            context["by_run"], context["by_team"] = contributions(campaign, **chosen)
    return render(request, "assessments/pool_contributions.html", context | {"form": form})


def show_contents(request: HttpRequest, slug: str) -> HttpResponseBase:
    campaign = authorize(request, slug, May.ORGANIZE).campaign
    if request.GET.get("format") == "csv":
        return download(reason_lines(campaign), f"{campaign.slug}-pool.csv")
    if request.GET.get("format") == "passed-over":
        picture = current_picture(campaign)
        documents = sorted(set(outlook(picture).unreadable)) if picture else []
        return download((f"{each}\n" for each in documents), f"{campaign.slug}-passed-over.txt")
    entries = PoolEntry.objects.filter(topic__campaign=campaign, topic__excluded_because="")
    context = _standing(campaign) | {
        "reasons": entries.values("reason").annotate(pairs=Count("pk")).order_by("-pairs"),
        "page": Paginator(documents_without_text(campaign), 200).get_page(request.GET.get("page")),
    }
    return render(request, "assessments/pool_contents.html", context)


def _build_or_preview(request: HttpRequest, access: Access, recipe: Recipe) -> HttpResponse:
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
        arguments=asdict(recipe),
        next_url=request.path,
    )
    return redirect(start_job(job))


def _standing(campaign: Campaign) -> dict[str, Any]:
    picture = current_picture(campaign)
    return {
        "ready": campaign.runs.filter(withdrawn=False).exists(),
        "pool": Pool.objects.filter(campaign=campaign).first(),
        "work": summary(campaign),
        "changes": pool_changes(campaign),
        "pace": pace_of(campaign),
        "outlook": outlook(picture) if picture else None,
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
