"""The list of disagreements, and adjudicating one pair."""

from urllib.parse import urlencode

import polars as pl
from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from assessments.agreement.disagreements import disagreements, histories, narrowed, neighbours
from assessments.judgments.adjudicate import MAX_NOTE, adjudicate, last_adjudication_by
from assessments.judgments.latest import PAIR
from assessments.judgments.record import PageVersion
from campaigns.documents.rendering import render_stored
from campaigns.models import Campaign
from campaigns.people.access import May
from poolhouse.web.access import authorize
from poolhouse.web.forms import posted, refusals_shown_on, text_area

PAIRS_PER_PAGE = 50


class QueueForm(forms.Form):
    """Which disagreements to go through. Each pair's URL carries these filters."""

    settled = forms.BooleanField(required=False)
    within = forms.IntegerField(required=False, min_value=1, max_value=2**62)
    relevance = forms.BooleanField(required=False)

    def queue(self, pairs: pl.DataFrame) -> pl.DataFrame:
        self.is_valid()
        chosen = self.cleaned_data
        return narrowed(
            pairs,
            settled=chosen["settled"],
            topic=chosen.get("within"),
            relevance_only=chosen["relevance"],
        )

    def url(self, campaign: Campaign, pair: tuple[int, str] | None = None) -> str:
        """The URL of a pair's page, or else of the list."""
        query = dict(zip(PAIR, pair, strict=True)) if pair else {}
        query |= {name: int(value) for name, value in self.cleaned_data.items() if value}
        page = reverse("adjudicate" if pair else "adjudication", args=[campaign.slug])
        return f"{page}?{urlencode(query)}".removesuffix("?")


class PairForm(forms.Form):
    topic = forms.IntegerField(min_value=1, max_value=2**62)
    document = forms.CharField(strip=False)


class AdjudicationForm(forms.Form):
    note = forms.CharField(
        label="Reason (optional)", required=False, max_length=MAX_NOTE, widget=text_area(2)
    )
    grade = forms.IntegerField(required=False, min_value=0, max_value=2**31 - 1)
    withdraw = forms.BooleanField(required=False)
    seen = forms.IntegerField(required=False)

    def clean(self) -> None:
        if (self.cleaned_data.get("grade") is None) != self.cleaned_data["withdraw"]:
            raise forms.ValidationError("Choose one of the grades.")


def list_disagreements(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = authorize(request, slug, May.ORGANIZE).campaign
    pairs, form = disagreements(campaign), QueueForm(request.GET)
    queue = form.queue(pairs)
    page = Paginator(range(queue.height), PAIRS_PER_PAGE).get_page(request.GET.get("page"))
    rows = queue.slice((page.number - 1) * PAIRS_PER_PAGE, PAIRS_PER_PAGE).to_dicts()
    history = histories(campaign, [(row["topic"], row["document"]) for row in rows])
    disputed = set(pairs["topic"].unique())
    topics = {t.pk: t for t in campaign.topics.only("campaign", "key", "title") if t.pk in disputed}
    for row in rows:
        pair = row["topic"], row["document"]
        row |= {
            "topic": topics[pair[0]],
            "history": history[pair],
            "url": form.url(campaign, pair),
        }
    context = {
        "page": page,
        "rows": rows,
        "chosen": form.cleaned_data,
        "topics": topics.values(),
        "open": pairs["adjudication"].null_count(),
        "crossing": pairs.filter("crosses")["adjudication"].null_count(),
        "settled": pairs["adjudication"].count(),
    }
    return render(request, "progress/adjudication.html", context)


def adjudicate_pair(request: HttpRequest, slug: str) -> HttpResponse:
    access = authorize(request, slug, May.ORGANIZE)
    campaign, asked, filters = access.campaign, PairForm(request.GET), QueueForm(request.GET)
    if not asked.is_valid():
        raise Http404
    topic = get_object_or_404(campaign.topics, pk=asked.cleaned_data["topic"])
    document = asked.cleaned_data["document"]
    pair = topic.pk, document
    form = AdjudicationForm(**posted(request))
    if form.is_valid():
        grade, note, seen = (form.cleaned_data[name] for name in ("grade", "note", "seen"))
        with refusals_shown_on(form):
            adjudicate(
                user=access.user,
                topic=topic,
                document=document,
                grade=grade,
                note=note,
                seen=seen,
                shown=PageVersion.of(request.POST),
            )
            done = "Withdrew the adjudication of" if grade is None else f"Gave grade {grade} to"
            messages.success(request, f"{done} document {document} in topic {topic.key}.")
            _, following = neighbours(filters.queue(disagreements(campaign)), *pair)
            return redirect(filters.url(campaign, pair if grade is None else following))
    history = histories(campaign, [pair])[pair]
    if not history.entries:
        raise Http404
    queue = filters.queue(disagreements(campaign))
    previous, following = neighbours(queue, *pair)
    last = last_adjudication_by(campaign, access.user)
    context = {
        "topic": topic,
        "document": document,
        "rendered": render_stored(campaign, document, topic),
        "history": history,
        "seen": history.entries[-1].judgment.pk,
        "official": topic.official_grades.filter(document=document).first(),
        "grades": campaign.grades.filter(value__gte=0),
        "form": form,
        "left": queue.height,
        "settled": filters.cleaned_data["settled"],
        "list_url": filters.url(campaign),
        "previous_url": previous and filters.url(campaign, previous),
        "next_url": following and filters.url(campaign, following),
        "last_url": last and last != pair and filters.url(campaign, last),
    }
    return render(request, "progress/adjudicate.html", context)
