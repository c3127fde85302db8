from collections import defaultdict

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from assessments.assignments import assignments_in, find_judges, free_pairs
from assessments.changed_texts import outdated_grades
from assessments.dashboard.assessors import assessor_rows
from assessments.dashboard.topics import topic_rows
from assessments.latest import current
from assessments.models import Copy, Judgment
from assessments.plan import ask_someone_else, short_of_grades
from assessments.progress import summary
from campaigns.access import May, authorize
from campaigns.models import Campaign
from campaigns.report import counted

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
    return render(request, "assessments/progress.html", context)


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
    return render(request, "assessments/assessors.html", {"grades": grades, "rows": rows})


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
    return render(request, "assessments/unjudgeable.html", {"page": page, "rows": rows})


def list_copies(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = authorize(request, slug, May.ORGANIZE).campaign
    copies = _copies(campaign).select_related("topic").order_by("topic", "document")
    page = Paginator(copies, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "assessments/copies.html", {"page": page})


def _copies(campaign: Campaign) -> QuerySet[Copy]:
    return Copy.objects.filter(topic__campaign=campaign).exclude(original="")
