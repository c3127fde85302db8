"""Searching within a topic, and reading a result."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import urlencode

from assessments.desk.actions import LONGEST_READ_SECONDS
from assessments.desk.display import ShownDocument, topic_panels
from assessments.desk.search import (
    READ,
    judge_find,
    own_judgments,
    results_for,
    searchable_topics,
    words_to_mark,
)
from assessments.desk.session import now_in_milliseconds, start_session
from assessments.judgments.record import PageVersion
from campaigns.documents.rendering import render_document
from campaigns.documents.stored import document_count, stored_documents
from campaigns.models import Topic
from campaigns.people.access import Access, May
from campaigns.storage.database import writing
from poolhouse.web.access import authorize
from poolhouse.web.forms import refuse_and_keep_typed
from poolhouse.web.judge.desk import carry_out_form, form_context
from poolhouse_core.refusal import Refusal
from pooling.retrieval.indexes import index_or_progress
from pooling.retrieval.search import SearchIndex, as_boolean, as_plain_words
from pooling.retrieval.stored_texts import is_partial

PAGE_SIZE = 10
MAX_RESULTS = 10_000


class JudgmentForm(forms.Form):
    """What the desk's buttons send."""

    do = forms.RegexField(r"(?s)^([0-9]{1,9}|cannot(:.*)?)$")
    id = forms.CharField(required=False, max_length=50)
    note = forms.CharField(required=False)
    reason = forms.CharField(required=False)
    shown = forms.IntegerField(required=False, min_value=0, max_value=2**53)

    def judgment(self) -> dict[str, Any]:
        if not self.is_valid():
            raise Refusal("That was not saved. Choose a grade again.")
        sent = self.cleaned_data
        kind, _, reason = sent["do"].partition(":")
        grade = int(kind) if kind.isdecimal() else None
        note = sent["note"] if grade is not None else f"{reason or sent['reason']}\n{sent['note']}"
        seconds = (now_in_milliseconds() - (sent["shown"] or 0)) / 1000
        return {
            "grade": grade,
            "note": note.replace("\r\n", "\n"),
            "seconds": seconds if seconds <= LONGEST_READ_SECONDS else None,
            "receipt": sent["id"] and f"{sent['id']} {kind}",
        }


def search_topic(request: HttpRequest, slug: str, topic_id: int) -> HttpResponse:
    access = authorize(request, slug, May.JUDGE)
    topic = get_object_or_404(searchable_topics(access), pk=topic_id)
    query = request.GET.get("q", as_plain_words(topic.title)).replace("\0", "").strip()
    if "boolean" in request.GET:
        query = as_boolean(query)
    context: dict[str, Any] = {"topic": topic, "query": query}
    context["count"] = document_count(access.campaign)
    if context["count"]:
        context["is_partial"] = is_partial(access.campaign)
        index = index_or_progress(access.campaign)
        if not isinstance(index, SearchIndex):
            context["building"] = index
        elif query:
            context |= _results(access, topic, index, query, request.GET.get("page", ""))
    part = "#results" if "HX-Request" in request.headers else ""
    return render(request, f"judge/search.html{part}", context)


def read_result(request: HttpRequest, slug: str, topic_id: int) -> HttpResponse:
    access = authorize(request, slug, May.JUDGE)
    campaign, topic = access.campaign, get_object_or_404(searchable_topics(access), pk=topic_id)
    key, query = (request.GET.get(name, "").replace("\0", "") for name in ("id", "q"))
    document = get_object_or_404(stored_documents(campaign), key=key)
    kept = {name: request.GET[name] for name in ("q", "page") if name in request.GET}
    results = f"{reverse('topic-search', args=[slug, topic.pk])}?{urlencode(kept)}"
    if request.method == "POST":
        saved = _save(request, access, topic, key)
        return redirect(results if saved else request.get_full_path())
    with writing(campaign):
        session = start_session(campaign, access.user)
    panel = topic_panels(session, [topic.pk])[topic.pk]
    query_words = words_to_mark(query, f"{document.title} {document.text[: 10 * READ]}")
    rendered = render_document(campaign, key, document, topic, f"{panel.terms} {query_words}", 1)
    given = own_judgments(access.user, topic, [key]).get(key)
    note = given.note if given and given.grade is not None else ""
    context = form_context(access) | {
        "panels": [panel],
        "documents": [
            ShownDocument(token="", topic=topic, rendered=rendered, training=False, note=note)
        ],
        "revising": given,
        "given": given and _grade_names(access)[given.grade],
        "results": results,
    }
    return render(request, "judge/search_read.html", context)


def read_part(request: HttpRequest, slug: str, topic_id: int, part: int) -> HttpResponse:
    """More of a very long document, which the desk adds to what it shows."""
    access = authorize(request, slug, May.JUDGE)
    campaign, key = access.campaign, request.GET.get("id", "").replace("\0", "")
    topic = get_object_or_404(campaign.topics, pk=topic_id)
    document = get_object_or_404(stored_documents(campaign), key=key)
    own = topic.topic_states.filter(source__user=access.user).values_list("terms", flat=True)
    rendered = render_document(campaign, key, document, topic, own.first() or "", max(part, 1))
    return render(request, "judge/part.html", {"rendered": rendered, "topic": topic})


def _results(
    access: Access, topic: Topic, index: SearchIndex, query: str, page_number: str
) -> dict[str, Any]:
    try:
        hits = index.search(query, PAGE_SIZE)
        page = Paginator(range(min(hits.total, MAX_RESULTS)), PAGE_SIZE).get_page(page_number)
        if page.number > 1:
            hits = index.search(query, PAGE_SIZE, page.start_index() - 1)
    except Refusal as refusal:
        return {"query_error": str(refusal)}
    given, names = own_judgments(access.user, topic, hits.ids), _grade_names(access)
    rows = [
        (result, names[given[result.key].grade] if result.key in given else "")
        for result in results_for(access.campaign, hits.ids, query)
    ]
    return {"total": hits.total, "page": page, "rows": rows}


def _save(request: HttpRequest, access: Access, topic: Topic, key: str) -> bool:
    """Whether a judgment was saved."""
    if request.POST.get("do") == "notes":
        carry_out_form(request, access)
        return False
    try:
        judgment = JudgmentForm(request.POST).judgment()
        shown = PageVersion.of(request.POST)
        judge_find(user=access.user, topic=topic, document=key, shown=shown, **judgment)
    except Refusal as refusal:
        refuse_and_keep_typed(request, refusal)
        return False
    if saved := own_judgments(access.user, topic, [key]).get(key):
        messages.success(request, f"Saved {key}: {_grade_names(access)[saved.grade]}.")
    return True


def _grade_names(access: Access) -> dict[int | None, str]:
    return {None: "Cannot judge", **{g.value: g.name for g in access.campaign.grades.all()}}
