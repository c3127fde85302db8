"""Choosing the documents' fields, and uploading and serving their pictures."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from campaigns.documents.fields import TEXT, TITLE, FieldSettings, choose_fields, field_examples
from campaigns.documents.pictures import import_pictures
from campaigns.documents.stored import stored_documents
from campaigns.jobs.running import draft_job, start_job
from campaigns.people.access import May
from poolhouse.web.access import authorize
from poolhouse.web.forms import EditForm, ManyFilesField, posted, refusals_shown_on


class FieldsForm(EditForm):
    picture = forms.ChoiceField(
        required=False, help_text="The field that holds a picture's address or file name."
    )
    hosts = forms.CharField(
        label="Hosts of pictures",
        required=False,
        help_text="Assessors' browsers load pictures from these alone, as in images.example.org.",
    )

    def __init__(self, chosen: FieldSettings, examples: dict[str, str], **bound: Any) -> None:
        shown = list(examples) if chosen.shown is None else chosen.shown
        names = [name for name in dict.fromkeys([*shown, *examples]) if name not in (TITLE, TEXT)]
        self.examples = {TITLE: "", TEXT: ""} | {name: examples.get(name, "") for name in names}
        super().__init__(
            initial={"picture": chosen.picture, "hosts": " ".join(chosen.hosts)}, **bound
        )
        self.fields["picture"].choices = [("", "None"), *((name, name) for name in names)]  # type: ignore[attr-defined]
        for name in self.examples:
            self._add("searched", name, forms.BooleanField, name in chosen.searched)
        for place, name in enumerate(names, 1):
            self._add("shown", name, forms.BooleanField, name in shown)
            self._add("order", name, forms.IntegerField, place)
            self._add("volatile", name, forms.BooleanField, name in chosen.volatile)

    def _add(self, setting: str, name: str, kind: type[forms.Field], initial: object) -> None:
        label = f"{name}: {'may change' if setting == 'volatile' else setting}"
        field = self.fields[f"{setting}:{name}"] = kind(
            label=label, required=False, initial=initial
        )
        field.widget.attrs["aria-label"] = label

    def rows(self) -> list[tuple[str, str, list[Any]]]:
        settings = "shown", "order", "searched", "volatile"
        return [
            (
                name,
                example,
                [self[key] if (key := f"{s}:{name}") in self.fields else "" for s in settings],
            )
            for name, example in self.examples.items()
        ]

    def choices(self) -> dict[str, Any]:
        given = self.cleaned_data
        ticked = {
            setting: [name for name in self.examples if given.get(f"{setting}:{name}")]
            for setting in ("shown", "searched", "volatile")
        }
        ticked["shown"].sort(key=lambda name: given[f"order:{name}"] or 0)
        hosts = given["hosts"].replace(",", " ").split()
        return ticked | {"picture": given["picture"], "hosts": hosts}


class PicturesForm(forms.Form):
    files = ManyFilesField(help_text="JPEG, PNG, GIF or WebP files, or a zip or tar of them.")  # type: ignore[assignment]


def edit_fields(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = authorize(request, slug, May.ORGANIZE).campaign
    form = FieldsForm(FieldSettings.of(campaign), field_examples(campaign), **posted(request))
    if form.is_valid():
        with refusals_shown_on(form):
            choose_fields(campaign=campaign, **form.choices())
            messages.success(request, "Saved the fields.")
            return redirect("fields", slug)
    context = {
        "form": form,
        "example": stored_documents(campaign).order_by("key").first(),
        "picture_count": campaign.pictures.count(),
    }
    return render(request, "documents/fields.html", context)


def upload_pictures(request: HttpRequest, slug: str) -> HttpResponse:
    access = authorize(request, slug, May.ORGANIZE)
    form = PicturesForm(**posted(request))
    if not form.is_valid():
        return render(request, "documents/pictures.html", {"form": form})
    job = draft_job(
        campaign=access.campaign,
        user=access.user,
        title="Import pictures",
        action=import_pictures,
        uploads=form.cleaned_data,
        next_url=reverse("fields", args=[slug]),
    )
    return redirect(start_job(job))


def show_picture(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    try:
        access = authorize(request, slug, May.READ_TEXT)
    except Http404:
        access = authorize(request, slug, May.JUDGE)
    picture = get_object_or_404(access.campaign.pictures, pk=number)
    # A picture that is replaced gets a new number.
    headers = {"Cache-Control": "private, max-age=86400"}
    return HttpResponse(bytes(picture.data), content_type=picture.content_type, headers=headers)
