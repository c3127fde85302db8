"""My topics and My judgments, where an assessor revises a grade."""

from collections import Counter

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from assessments.desk import claims
from assessments.desk.display import (
    grade_buttons,
    my_judgments,
    review_rows,
    shown_documents,
    topic_panels,
)
from assessments.desk.next_pairs import checks_to_come, choose_topic, my_topics
from assessments.desk.session import DeskSession, PairTokens, start_session
from assessments.models import TopicState
from campaigns.people.access import Access, May
from campaigns.storage.database import writing
from poolhouse.web.access import authorize
from poolhouse.web.judge.desk import carry_out_form, form_context

CANNOT = "cannot"


def review_judgments(request: HttpRequest, slug: str) -> HttpResponse:
    access = authorize(request, slug, May.JUDGE)
    if request.method == "POST":
        if carry_out_form(request, access):
            messages.success(request, "Your new grade is saved.")
        return redirect(request.get_full_path())
    session = _session(access)
    judgments = my_judgments(session)
    if topic_id := _number(request.GET.get("topic", "")):
        judgments = judgments.filter(topic=topic_id)
    counts = dict(judgments.values_list("grade").annotate(Count("pk")))
    buttons = grade_buttons(access.campaign)
    filters = [
        ("", "All", sum(counts.values())),
        *((str(grade.value), grade.name, counts.get(grade.value, 0)) for grade, _ in buttons),
        (CANNOT, "Cannot judge", counts.get(None, 0)),
    ]
    chosen = next((value for value, _, _ in filters if value == request.GET.get("grade")), "")
    if chosen:
        judgments = judgments.filter(grade=None if chosen == CANNOT else int(chosen))
    # Not by time: a row would jump to the top when its grade is changed.
    listed = judgments.select_related("topic").order_by("topic", "document", "purpose")
    page = Paginator(listed, 30).get_page(request.GET.get("page"))
    judged_in = session.campaign.sources.get(pk=session.source_id).judgments.filter(made_here=True)
    context = {
        "topics": access.campaign.topics.filter(pk__in=judged_in.values("topic")),
        "topic_id": topic_id,
        "filters": filters,
        "chosen": chosen,
        "page": page,
        "rows": review_rows(session, list(page)),
        "buttons": buttons,
    }
    return render(request, "judge/review.html", context)


def revise_judgment(request: HttpRequest, slug: str) -> HttpResponse:
    access = authorize(request, slug, May.JUDGE)
    if request.method == "POST":
        if not carry_out_form(request, access) or request.POST.get("do") == "notes":
            return redirect(request.get_full_path())
        messages.success(request, "Your judgment is saved.")
        filters = request.GET.copy()
        filters.pop("pair", None)
        return redirect(f"{reverse('review', args=[slug])}?{filters.urlencode()}")
    session = _session(access)
    pair = PairTokens(access.campaign, access.user).read(request.GET.get("pair", ""))
    mine = my_judgments(session).filter(topic=pair.topic_id, document=pair.document)
    if not (judgment := mine.filter(purpose__in=claims.purposes(pair)).last()):
        raise Http404
    panels = topic_panels(session, [pair.topic_id])
    note = "" if judgment.grade is None else judgment.note
    names: dict[int | None, str] = dict(access.campaign.grades.values_list("value", "name"))
    context = form_context(access) | {
        "panels": panels.values(),
        "documents": list(
            shown_documents(session, [claims.ClaimedPair(pair, 0, False, note)], panels)
        ),
        "revising": judgment,
        "given": names.get(judgment.grade, f"Cannot judge: {judgment.note}"),
    }
    return render(request, "judge/revise.html", context)


def list_my_topics(request: HttpRequest, slug: str) -> HttpResponse:
    access = authorize(request, slug, May.JUDGE)
    if request.method == "POST":
        topic_id = _number(request.POST.get("topic", ""))
        choose_topic(campaign=access.campaign, user=access.user, topic_id=topic_id)
        return redirect("desk", slug)
    session = _session(access)
    topics = my_topics(session)
    page = Paginator(topics, 100).get_page(request.GET.get("page"))
    claimed = Counter(
        each.pair.topic_id for each in claims.on_desk(session) if not each.pair.training
    )
    done = dict(TopicState.objects.filter(source=session.source_id).values_list("topic", "judged"))
    rows = []
    for topic in page:
        if left := topic.available + claimed[topic.pk]:
            left += len(checks_to_come(session, topic.pk))
        rows.append((topic, done.get(topic.pk, 0), left))
    context = {"page": page, "rows": rows, "current": session.topic_id}
    return render(request, "judge/topics.html", context)


def _session(access: Access) -> DeskSession:
    with writing(access.campaign):
        return start_session(access.campaign, access.user)


def _number(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 18 else 0
