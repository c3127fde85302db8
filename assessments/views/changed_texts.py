from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from assessments.changed_texts import keep_grades, outdated_grades
from assessments.models import EarlierText
from campaigns.access import May, authorize
from campaigns.rendering.reading import read_document, reading_of

PAGE_SIZE = 100


def list_changed_texts(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = authorize(request, slug, May.ORGANIZE).campaign
    if request.method == "POST":
        messages.success(request, keep_grades(campaign=campaign).summary)
        return redirect("changed-texts", slug)
    grades = outdated_grades(campaign).select_related("topic").order_by("topic", "document")
    page = Paginator(grades, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "assessments/changed_texts.html", {"page": page})


def show_changed_text(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = authorize(request, slug, May.ORGANIZE).campaign
    key = request.GET.get("id", "").replace("\0", "")
    earlier = EarlierText.objects.filter(campaign=campaign, key=key).order_by("-pk")
    context = {
        "key": key,
        "present": read_document(campaign, key),
        "earlier": [(text.replaced, reading_of(campaign, key, text)) for text in earlier[:20]],
    }
    return render(request, "assessments/changed_text.html", context)
