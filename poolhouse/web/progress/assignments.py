"""The judging plan, and who has which topics."""

import re
from collections import defaultdict

from django import forms
from django.contrib import messages
from django.forms.models import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from assessments.judgments.sources import judges
from assessments.queue import assignments
from assessments.queue.plan import MAX_OVERLAP, set_plan
from assessments.queue.state import plan_of
from campaigns.models import Campaign, Role
from campaigns.people.access import May
from poolhouse.web.access import authorize
from poolhouse.web.forms import EditForm, posted, refusals_shown_on, refuse_and_keep_typed
from poolhouse_core.refusal import Refusal


class PlanForm(EditForm):
    overlap = forms.IntegerField(
        label="Assessors per pair",
        min_value=1,
        max_value=MAX_OVERLAP,
        help_text="An imported grade counts as one.",
    )
    second_opinion_percent = forms.IntegerField(
        label="Second opinions (%)",
        min_value=0,
        max_value=100,
        help_text="With one assessor per pair, this share of pairs also goes to a second.",
    )
    judge_copies_once = forms.BooleanField(
        label="Judge identical texts once per topic", required=False
    )
    queue_without_text = forms.BooleanField(
        label="Queue documents that have no text",
        required=False,
        help_text="Assessors then see only the id, and must look the document up elsewhere.",
    )


def edit_plan(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = authorize(request, slug, May.ORGANIZE).campaign
    plan = plan_of(campaign)
    form = PlanForm(initial=model_to_dict(plan), **posted(request))
    if form.is_valid():
        with refusals_shown_on(form):
            set_plan(campaign=campaign, **form.cleaned_data)
            messages.success(request, "Saved. The queue follows the new plan.")
            return redirect("assignments", slug)
    keys = defaultdict(list)
    assigned = assignments.assignments_in(campaign).order_by("topic")
    for user_id, key in assigned.values_list("user", "topic__key"):
        keys[user_id].append(key)
    assessors = set(campaign.memberships.filter(role=Role.ASSESSOR).values_list("user", flat=True))
    context = {
        "form": form,
        "people": [
            (user, keys.get(user.pk, []), user.pk in assessors) for user in judges(campaign)
        ],
        "assigned": bool(keys),
        "understaffed": assignments.understaffed(campaign),
    }
    return render(request, "progress/assignments.html", context)


def change_assignments(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = authorize(request, slug, May.ORGANIZE).campaign
    if request.method == "POST":
        try:
            messages.success(request, _change(request, campaign))
        except Refusal as refusal:
            refuse_and_keep_typed(request, refusal)
    return redirect("assignments", slug)


def _change(request: HttpRequest, campaign: Campaign) -> str:
    people = assignments.find_judges(campaign, request.POST.getlist("person"))
    match request.POST.get("do"), people:
        case "split", [_, *_]:
            assignments.split_by_workload(campaign=campaign, people=people)
            return "The unfinished topics are split by workload."
        case "assign", [person]:
            keys = re.findall(r"[^\s,;]+", request.POST.get("topics", ""))
            held = assignments.assignments_in(campaign).filter(user=person).order_by("topic")
            stored = ", ".join(held.values_list("topic__key", flat=True))
            if request.POST.get("loaded", stored) != stored:
                raise Refusal(
                    f"Nothing was saved, because the topics of {person} were changed after you "
                    f"loaded the page, to: {stored or 'none'}. Check your list and save again."
                )
            assignments.assign(campaign=campaign, user=person, topic_keys=keys)
            return f"Saved the topics of {person}."
        case "hand-over", [leaver]:
            named = filter(None, [request.POST.get("taker")])
            taker = next(iter(assignments.find_judges(campaign, named)), None)
            assignments.hand_over(campaign=campaign, leaver=leaver, taker=taker, stays=True)
            return f"The unfinished topics of {leaver} are handed over."
        case "clear", _:
            assignments.clear_assignments(campaign=campaign)
            return "Everyone may judge every topic."
    raise Refusal("Nobody was chosen. Choose who is to judge.")
