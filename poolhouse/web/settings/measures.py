"""Choosing the leaderboard's measures."""

import re

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from campaigns.people.access import May
from evaluation.leaderboard.measures import choose_measures, leaderboard_measures
from poolhouse.web.access import authorize
from poolhouse.web.forms import posted, refusals_shown_on
from poolhouse_core.measures import sections

# Commas and spaces separate names, except within brackets or in a list such as P.5,10.
NAME = re.compile(r"(?:\([^()]*\)|[^\s,;]|,(?=[\d.-]))+")


class MeasuresForm(forms.Form):
    names = forms.CharField(
        label="Add by name",
        required=False,
        max_length=2000,
        widget=forms.TextInput({"spellcheck": "false", "autocapitalize": "none"}),
        help_text="ir_measures or trec_eval names, with any cut-off: P@20, ndcg_cut.5, AP(rel=2).",
    )


def pick_measures(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = authorize(request, slug, May.ORGANIZE).campaign
    chosen = leaderboard_measures(campaign, None)
    form = MeasuresForm(**posted(request))
    if form.is_valid():
        names = [measure.name for measure in chosen if measure.name != request.POST.get("remove")]
        names += request.POST.getlist("add") + NAME.findall(form.cleaned_data["names"])
        names.sort(key=lambda name: name != request.POST.get("first"))
        if (earlier := request.POST.get("earlier")) in names[1:]:
            place = names.index(str(earlier))
            names.insert(place - 1, names.pop(place))
        with refusals_shown_on(form):
            choose_measures(campaign=campaign, names=[] if "reset" in request.POST else names)
            messages.success(request, "Saved the leaderboard's measures.")
            return redirect("measures", slug)
    context = {"form": form, "chosen": chosen, "sections": sections()}
    return render(request, "settings/measures.html", context)
