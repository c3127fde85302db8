"""The Shared task page: phases, deadline and limits."""

from functools import cache
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from campaigns.lifecycle import configure_campaign
from campaigns.models import Phase
from campaigns.models.campaign import ANYWHERE_ON_EARTH
from campaigns.people.access import May
from campaigns.rules import read_valid_ids, set_deadline, set_phase, set_valid_ids
from campaigns.storage.database import writing
from poolhouse.web.access import authorize
from poolhouse.web.forms import EditForm, full_url, input_file, posted, refusals_shown_on

PHASES = {
    Phase.ONGOING: "runs, judging and scores all go on at once",
    Phase.SET_UP: "only organizers work",
    Phase.SUBMISSIONS: "teams get the topics and submit runs",
    Phase.JUDGING: "assessors judge, and runs are fixed",
    Phase.PUBLISHED: "the scores are public, and judging has ended",
}
PLAIN_RULES = ["open_sign_up", "runs_per_team", "depth_limit"]


@cache
def time_zones() -> list[tuple[str, str]]:
    first = {"UTC": "UTC", ANYWHERE_ON_EARTH: "Anywhere on Earth (UTC−12)"}
    return [*first.items(), *((zone, zone) for zone in sorted(available_timezones() - set(first)))]


class RulesForm(EditForm):
    phase = forms.ChoiceField(
        widget=forms.RadioSelect,
        help_text="The last phase begins when you publish the scores, under Publishing.",
        error_messages={"invalid_choice": "The scores are private. Publish them under Publishing."},
    )
    open_sign_up = forms.BooleanField(
        label="Teams may ask to take part",
        required=False,
        help_text="This shows the campaign's name to visitors. You approve each request.",
    )
    deadline = forms.DateTimeField(
        required=False, widget=forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")
    )
    time_zone = forms.ChoiceField(choices=time_zones)
    runs_per_team = forms.IntegerField(required=False, min_value=1, max_value=10**6)
    depth_limit = forms.IntegerField(
        required=False, min_value=1, max_value=10**9, help_text="The most documents per topic."
    )
    valid_ids = forms.FileField(label="Valid document ids", required=False)
    any_id = forms.BooleanField(label="Accept any document id again", required=False)

    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments)
        # Publishing has a page of its own, which says what becomes public.
        offered = [
            each for each in PHASES if each != Phase.PUBLISHED or each == self.initial["phase"]
        ]
        phase: Any = self.fields["phase"]
        phase.choices = [(each.value, f"{each.label}: {PHASES[each]}") for each in offered]


def edit_rules(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = authorize(request, slug, May.ORGANIZE).campaign
    initial = {name: getattr(campaign, name) for name in [*PLAIN_RULES, "phase", "time_zone"]}
    if campaign.deadline:
        local = campaign.deadline.astimezone(ZoneInfo(campaign.time_zone))
        initial["deadline"] = local.replace(second=0, tzinfo=None)
    form = RulesForm(initial=initial, **posted(request))
    listed = f" The list now has {campaign.valid_id_count:,}." * bool(campaign.valid_id_count)
    form.fields["valid_ids"].help_text = f"Optional: a file with one id per line.{listed}"
    if not listed:
        del form.fields["any_id"]
    if form.is_valid():
        given = form.cleaned_data
        with refusals_shown_on(form):
            ids = read_valid_ids(input_file(given["valid_ids"])) if given["valid_ids"] else None
            with writing(campaign):
                local_time, time_zone = given["deadline"], given["time_zone"]
                set_deadline(campaign=campaign, local_time=local_time, time_zone=time_zone)
                if ids is not None or given.get("any_id"):
                    set_valid_ids(campaign=campaign, ids=ids)
                configure_campaign(campaign=campaign, **{name: given[name] for name in PLAIN_RULES})
                if given["phase"] != initial["phase"]:
                    set_phase(campaign=campaign, phase=given["phase"])
            messages.success(request, "Saved the rules.")
            return redirect("rules", slug)
    context = {"form": form, "sign_up_link": full_url(request, reverse("apply", args=[slug]))}
    return render(request, "settings/rules.html", context)
