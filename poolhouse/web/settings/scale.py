"""Editing the grades and the threshold."""

import re
import zlib
from collections.abc import Mapping
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from assessments.judgments.rescale import (
    GradeUse,
    RegradeNeeded,
    change_scale,
    grade_uses,
    relevant_count,
)
from campaigns.models import Campaign
from campaigns.people.access import May
from campaigns.scale import ScaleStep
from poolhouse.web.access import authorize
from poolhouse.web.forms import EditForm, posted, refusals_shown_on

SPARE_GRADE_ROWS = 3


class GradeForm(forms.Form):
    value = forms.IntegerField(required=False, widget=forms.NumberInput({"aria-label": "Grade"}))
    name = forms.CharField(required=False, widget=forms.TextInput({"aria-label": "Name"}))
    definition = forms.CharField(
        required=False, widget=forms.TextInput({"aria-label": "Definition", "dir": "auto"})
    )

    def clean(self) -> None:
        if self.cleaned_data.get("name") and self.cleaned_data.get("value") is None:
            self.add_error("value", "Give this grade a number.")
        if self.cleaned_data.get("value") is not None and not self.cleaned_data.get("name"):
            self.add_error("name", "Name this grade, or clear its number to remove it.")


class ThresholdForm(EditForm):
    # So that a change to the grades in another tab is noticed too.
    grades = forms.CharField(label="The grades", required=False, widget=forms.HiddenInput)
    threshold = forms.IntegerField(
        label="Relevant from grade",
        min_value=1,
        help_text="Precision, recall and MAP count this grade and higher ones as relevant. "
        "nDCG uses the grades themselves.",
    )


def edit_scale(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = authorize(request, slug, May.ORGANIZE).campaign
    stored = list(campaign.grades.values(*ScaleStep._fields))
    rows = forms.formset_factory(GradeForm, extra=SPARE_GRADE_ROWS)(
        request.POST or None, initial=stored
    )
    initial = {"threshold": campaign.threshold, "grades": zlib.crc32(repr(stored).encode())}
    form = ThresholdForm(initial=initial, **posted(request))
    uses = grade_uses(campaign)
    context = {"form": form, "rows": rows, "uses": uses, "judged": any(u.judgments for u in uses)}
    if form.is_valid() and rows.is_valid():
        steps = [ScaleStep(**row) for row in rows.cleaned_data if row.get("name")]
        regrade = {
            use.value: int(chosen)
            for use in uses
            if re.fullmatch(r"-?[0-9]{1,10}", chosen := request.POST.get(f"grade-{use.value}", ""))
        }
        threshold = form.cleaned_data["threshold"]
        with refusals_shown_on(form):
            try:
                done = change_scale(
                    campaign=campaign, steps=steps, threshold=threshold, regrade=regrade
                )
            except RegradeNeeded as needed:
                context |= _regrade_context(campaign, needed, uses, steps, threshold)
            else:
                messages.success(request, done.summary)
                return redirect(campaign)
    return render(request, "settings/scale.html", context)


def _regrade_context(
    campaign: Campaign,
    needed: RegradeNeeded,
    uses: list[GradeUse],
    steps: list[ScaleStep],
    threshold: int,
) -> dict[str, Any]:
    def relevant_if(grades: Mapping[int, int | None]) -> int:
        return sum(
            use.official for use in uses if (grades.get(use.value, use.value) or 0) >= threshold
        )

    proposed = {use.value: needed.proposal[use.value] for use in needed.doubtful}
    return {
        "doubtful": [(use, proposed[use.value]) for use in needed.doubtful],
        "steps": sorted(steps),
        "threshold": threshold,
        "relevant_now": relevant_count(campaign),
        "relevant_as_proposed": relevant_if(proposed),
        "relevant_by_number": relevant_if({}),
    }
