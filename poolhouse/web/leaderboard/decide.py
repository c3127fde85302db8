"""Deciding between runs from a sample of judgments."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.http import urlencode

from campaigns.models import Campaign
from campaigns.people.access import May
from evaluation.deciding.batches import MAX_JUDGMENTS, draw_sample, drawn_pairs
from evaluation.deciding.decision import decide
from evaluation.deciding.question import Question, model_names
from poolhouse.web.access import authorize
from poolhouse.web.downloads import table_response
from poolhouse.web.forms import posted, refusals_shown_on
from poolhouse_core.deciding.verdicts import USUAL_JUDGMENTS
from poolhouse_core.deciding.weights import USUAL_MEASURE, weighting_of
from poolhouse_core.measures import parse_measure
from poolhouse_core.refusal import Refusal
from poolhouse_core.report import counted
from pooling.models import Run
from pooling.runs.store import active_runs

MEASURES = (USUAL_MEASURE, "nDCG@10", "P@10", "DCG@5", "P@5", "RBP(p=0.8)")
EARLIER_SHOWN = 10


class BatchForm(forms.Form):
    judgments = forms.IntegerField(min_value=1, max_value=MAX_JUDGMENTS)
    # The sample's size when the page was loaded, so that a stale tab adds no second batch.
    before = forms.IntegerField(min_value=0, widget=forms.HiddenInput)


def show_decision(request: HttpRequest, slug: str) -> HttpResponseBase:
    campaign = authorize(request, slug, May.ORGANIZE).campaign
    context = _choices(request, campaign)
    if not (keys := request.GET.getlist("run")):
        return render(request, "leaderboard/decide/page.html", context)
    ids = {str(run.pk): run.pk for run in context["runs"]}
    asked = context["measure"], context["model"], context["weighted"]
    try:
        question = Question.of(campaign, [ids.get(key, 0) for key in dict.fromkeys(keys)], *asked)
    except Refusal as refusal:
        context["refusal"] = refusal
        return render(request, "leaderboard/decide/page.html", context, status=400)
    if format := request.GET.get("format"):
        return table_response(drawn_pairs(question), format, f"{slug}-drawn-pairs")
    form = BatchForm(**posted(request))
    if form.is_valid():
        with refusals_shown_on(form):
            total = form.cleaned_data["before"] + form.cleaned_data["judgments"]
            if queued := draw_sample(question=question, judgments=total):
                messages.success(request, f"Queued {counted(queued, 'pair')} for judging.")
            else:
                messages.info(request, "Nothing was queued: the sample is that large already.")
            return redirect(request.get_full_path())
    decision = decide(question)
    advised = decision.more or min(USUAL_JUDGMENTS, decision.left)
    form.initial = {"judgments": advised, "before": decision.judgments}
    context |= {"question": question, "decision": decision, "form": form}
    return render(request, "leaderboard/decide/page.html", context)


def _choices(request: HttpRequest, campaign: Campaign) -> dict[str, Any]:
    runs = sorted((run for run in active_runs(campaign) if run.ranked), key=lambda run: run.name)
    models = model_names(campaign)
    measure, replaced = request.GET.get("measure") or USUAL_MEASURE, ""
    try:
        weighting_of(parse_measure(measure), campaign.threshold)
    except Refusal:
        # The leaderboard and Compare pass on their own measure, which may be AP.
        measure, replaced = USUAL_MEASURE, measure
    return {
        "runs": runs,
        "chosen": [run for run in runs if str(run.pk) in request.GET.getlist("run")],
        "measure": measure,
        "measures": dict.fromkeys([*MEASURES, measure]),
        "replaced": replaced,
        "model": request.GET.get("model", models[0] if models else ""),
        "models": models,
        "weighted": bool(request.GET.get("weighted")),
        "has_weights": campaign.topics.filter(weight__isnull=False).exists(),
        "earlier": _earlier(campaign, {run.pk: run for run in runs}),
    }


def _earlier(campaign: Campaign, runs: dict[int, Run]) -> list[tuple[str, list[Run], str]]:
    """The latest samples whose runs are still there: each one's query, runs and measure."""
    found = {
        urlencode({"run": ids, "measure": measure}, doseq=True): (ids, measure)
        for ids, measure in campaign.decision_batches.reverse().values_list("run_ids", "measure")
        if runs.keys() >= set(ids)
    }
    latest = list(found.items())[:EARLIER_SHOWN]
    return [(query, [runs[pk] for pk in ids], measure) for query, (ids, measure) in latest]
