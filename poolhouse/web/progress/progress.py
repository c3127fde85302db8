"""Progress by topic and by assessor, and the pairs that need attention."""

from collections import defaultdict

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from assessments.judgments.changed_texts import keep_grades, outdated_grades
from assessments.judgments.latest import current
from assessments.models import Copy, EarlierText, Judgment
from assessments.queue.assignments import assignments_in, find_judges, free_pairs
from assessments.queue.dashboard import assessor_rows, topic_rows
from assessments.queue.plan import ask_someone_else, short_of_grades
from assessments.queue.progress import summary
from campaigns.documents.rendering import render_document, render_stored
from campaigns.models import Campaign
from campaigns.people.access import May
from poolhouse.web.access import authorize
from poolhouse_core.report import counted

PAGE_SIZE = 100


def show_progress(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = authorize(request, slug, May.ORGANIZE).campaign
    total = summary(campaign)
    rows = topic_rows(campaign, total.median_seconds)
    lists = {
        "": rows,
        "unfinished": [row for row in rows if row.summary.left],
        "flagged": [row for row in rows if row.flag],
    }
    chosen = request.GET.get("show", "")
    context = {
        "summary": total,
        "lists": {name: len(listed) for name, listed in lists.items()},
        "chosen": chosen,
        "page": Paginator(lists.get(chosen, rows), PAGE_SIZE).get_page(request.GET.get("page")),
        "assigned": assignments_in(campaign).exists(),
        "has_copies": _copies(campaign).exists(),
        "partly_judged": short_of_grades(campaign).count() - total.unjudgeable,
        "outdated": outdated_grades(campaign).count(),
    }
    return render(request, "progress/progress.html", context)


def list_assessors(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = authorize(request, slug, May.ORGANIZE).campaign
    if request.method == "POST":
        [user] = find_judges(campaign, [request.POST.get("person", "")])
        freed = free_pairs(campaign=campaign, user=user)
        messages.success(
            request, f"Returned {counted(freed, 'pair')} from the desk of {user} to the queue."
        )
        return redirect("assessors", slug)
    grades = list(campaign.grades.filter(value__gte=0))
    scale = [*(grade.value for grade in grades), None]
    rows = [(row, row.mix(scale)) for row in assessor_rows(campaign)]
    return render(request, "progress/assessors.html", {"grades": grades, "rows": rows})


def list_unjudgeable(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = authorize(request, slug, May.ORGANIZE).campaign
    if request.method == "POST":
        ids = [int(pk) for pk in request.POST.getlist("item") if pk.isdecimal() and len(pk) < 18]
        queued = ask_someone_else(campaign=campaign, item_ids=ids)
        messages.success(request, f"Queued {counted(queued, 'pair')} for someone else.")
        return redirect("unjudgeable", slug)
    listed = short_of_grades(campaign).select_related("topic").order_by("topic", "document")
    page = Paginator(listed, PAGE_SIZE).get_page(request.GET.get("page"))
    topic_ids, documents = {item.topic_id for item in page}, {item.document for item in page}
    copies = _copies(campaign).filter(topic__in=topic_ids, document__in=documents)
    originals = {(copy.topic_id, copy.document): copy.original for copy in copies}
    reasons = defaultdict(list)
    judgments = Judgment.objects.filter(
        topic__in=topic_ids, document__in=documents, purpose=Judgment.Purpose.REAL
    )
    for judgment in current(judgments).select_related("source"):
        reasons[judgment.topic_id, judgment.document].append(judgment)
    rows = [
        (item, reasons[pair], originals.get(pair))
        for item in page
        for pair in [(item.topic_id, item.document)]
    ]
    return render(request, "progress/unjudgeable.html", {"page": page, "rows": rows})


def list_copies(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = authorize(request, slug, May.ORGANIZE).campaign
    copies = _copies(campaign).select_related("topic").order_by("topic", "document")
    page = Paginator(copies, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "progress/copies.html", {"page": page})


def _copies(campaign: Campaign) -> QuerySet[Copy]:
    return Copy.objects.filter(topic__campaign=campaign).exclude(original="")


def list_changed_texts(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = authorize(request, slug, May.ORGANIZE).campaign
    if request.method == "POST":
        messages.success(request, keep_grades(campaign=campaign).summary)
        return redirect("changed-texts", slug)
    grades = outdated_grades(campaign).select_related("topic").order_by("topic", "document")
    page = Paginator(grades, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "progress/changed_texts.html", {"page": page})


def show_changed_text(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = authorize(request, slug, May.ORGANIZE).campaign
    key = request.GET.get("id", "").replace("\0", "")
    earlier = EarlierText.objects.filter(campaign=campaign, key=key).order_by("-pk")
    context = {
        "key": key,
        "present": render_stored(campaign, key),
        "earlier": [(text.replaced, render_document(campaign, key, text)) for text in earlier[:20]],
    }
    return render(request, "progress/changed_text.html", context)
