"""Choosing the training round and the check items."""

import tempfile
from pathlib import Path

from django import forms
from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from assessments.queue.dashboard import answers, scores
from assessments.queue.set_pairs import TRAINING, draw_set_pairs, import_set_pairs, remove_set_pairs
from campaigns.models import Campaign
from campaigns.people.access import May
from poolhouse.web.access import authorize
from poolhouse.web.forms import posted, refusals_shown_on
from poolhouse_core.formats.files import InputFile
from poolhouse_core.refusal import Refusal
from poolhouse_core.report import counted

LARGEST_FILE = 5 * 2**20


class DrawForm(forms.Form):
    each = forms.IntegerField(label="Pairs per topic", min_value=1, max_value=200)
    topics = forms.IntegerField(
        label="Number of topics", min_value=1, required=False, help_text="Empty for all."
    )


class SetPairsUploadForm(forms.Form):
    file = forms.FileField(label="Qrels file", help_text="Its grades are taken as the known ones.")


def edit_set_pairs(request: HttpRequest, slug: str, purpose: str) -> HttpResponse:
    campaign = authorize(request, slug, May.ORGANIZE).campaign
    kind = request.POST.get("do")
    usual = {"each": 10, "topics": 2} if purpose == TRAINING else {"each": 4}
    draw = DrawForm(initial=usual, **posted(request) if kind == "draw" else {})
    upload = SetPairsUploadForm(**posted(request) if kind == "upload" else {})
    added = None
    if draw.is_valid():
        with refusals_shown_on(draw):
            added = draw_set_pairs(campaign=campaign, purpose=purpose, **draw.cleaned_data)
    if upload.is_valid():
        with refusals_shown_on(upload):
            added = _import(campaign, purpose, upload.cleaned_data["file"])
    if added is not None:
        messages.success(request, f"Added {counted(added, 'pair')}.")
        return redirect(request.path)
    if kind == "remove":
        remove_set_pairs(campaign=campaign, purpose=purpose)
        messages.success(request, "Removed. The judgments are kept, outside the qrels.")
        return redirect(request.path)
    given = answers(campaign, purpose)
    context = {
        "training": purpose == TRAINING,
        "draw": draw,
        "upload": upload,
        "scores": scores(campaign, given).items(),
        "page": Paginator(list(given.items()), 100).get_page(request.GET.get("page")),
    }
    return render(request, "progress/set_pairs.html", context)


def _import(campaign: Campaign, purpose: str, sent: UploadedFile) -> int:
    if (sent.size or 0) > LARGEST_FILE:
        raise Refusal(f"{sent.name} is over 5 MB. Upload only the pairs that everyone is to judge.")
    with tempfile.TemporaryDirectory(prefix="poolhouse-") as folder:
        path = Path(folder, "upload")
        path.write_bytes(sent.read())
        file = InputFile.at(path, sent.name or "upload")
        return import_set_pairs(campaign=campaign, purpose=purpose, file=file)
