"""A campaign's details, its log, and deleting it."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from campaigns.language.analyzer import LANGUAGE_LABELS
from campaigns.lifecycle import configure_campaign, delete_campaign
from campaigns.people.access import May
from poolhouse.web.access import authorize
from poolhouse.web.forms import EditForm, posted, refusals_shown_on, text_area


class DetailsForm(forms.Form):
    name = forms.CharField(max_length=100)
    guidelines = forms.CharField(
        required=False, widget=text_area(6), help_text="Assessors see these while they judge."
    )


class SettingsForm(DetailsForm, EditForm):
    language = forms.ChoiceField(
        choices=LANGUAGE_LABELS,
        help_text="The documents' language, for highlighting and search.",
    )
    collection_size = forms.IntegerField(
        min_value=1,
        max_value=2**53,
        required=False,
        help_text="Documents in the whole collection, stored here or not. "
        "Accuracy and fallout need it.",
    )


class DeleteForm(forms.Form):
    confirmation = forms.CharField(label="Type the campaign's name to confirm")


def edit_settings(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = authorize(request, slug, May.ORGANIZE).campaign
    initial = {name: getattr(campaign, name) for name in SettingsForm.base_fields}
    form = SettingsForm(initial=initial, **posted(request))
    if form.is_valid():
        with refusals_shown_on(form):
            configure_campaign(campaign=campaign, **form.cleaned_data)
            messages.success(request, "Saved the settings.")
            return redirect("settings", slug)
    return render(request, "settings/settings.html", {"form": form})


def confirm_deletion(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = authorize(request, slug, May.ORGANIZE).campaign
    form = DeleteForm(**posted(request))
    if form.is_valid():
        with refusals_shown_on(form):
            delete_campaign(campaign=campaign, **form.cleaned_data)
            messages.success(request, f"Deleted {campaign.name}.")
            return redirect("index")
    return render(request, "settings/delete.html", {"form": form})


def show_log(request: HttpRequest, slug: str) -> HttpResponse:
    entries = authorize(request, slug, May.ORGANIZE).campaign.log.all()
    page = Paginator(entries, 100).get_page(request.GET.get("page"))
    return render(request, "settings/log.html", {"page": page})
