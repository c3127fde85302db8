"""The list of topics, and editing one."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from campaigns.language.boolean_syntax import parse_boolean
from campaigns.models import Topic
from campaigns.people.access import May
from campaigns.storage.database import writing
from campaigns.topics import delete_topic, is_in_use, save_boolean_queries, save_topic
from poolhouse.web.access import authorize
from poolhouse.web.forms import EditForm, posted, refusals_shown_on, text_area
from poolhouse_core.refusal import Refusal


def check_boolean_query(query: str) -> None:
    try:
        parse_boolean(query)
    except Refusal as refusal:
        raise forms.ValidationError(str(refusal)) from None


class TopicForm(EditForm):
    key = forms.CharField(label="Id", max_length=200, help_text="Exactly as runs spell it.")
    title = forms.CharField(
        required=False, widget=forms.TextInput({"dir": "auto"}), help_text="What a searcher types."
    )
    description = forms.CharField(
        required=False, widget=text_area(3), help_text="The information need, in a sentence."
    )
    narrative = forms.CharField(
        required=False, widget=text_area(6), help_text="What makes a document relevant, or not."
    )
    weight = forms.FloatField(
        required=False,
        min_value=0,
        max_value=1e18,
        help_text="For weighted scores. Empty counts as 1.",
    )
    boolean_query = forms.CharField(
        required=False,
        widget=text_area(2),
        validators=[check_boolean_query],
        help_text='For the Boolean baseline, as in: solar AND (panel* OR "roof tile"). '
        "Assessors and teams never see it.",
    )


def list_topics(request: HttpRequest, slug: str) -> HttpResponse:
    topics = authorize(request, slug, May.ORGANIZE).campaign.topics.all()
    if words := request.GET.get("q", "").replace("\0", "").strip():
        topics = topics.filter(
            Q(key=words) | Q(title__icontains=words) | Q(description__icontains=words)
        )
    page = Paginator(topics, 100).get_page(request.GET.get("page"))
    has_weights = any(topic.weight is not None for topic in page)
    return render(
        request, "topics/topics.html", {"page": page, "words": words, "has_weights": has_weights}
    )


def edit_topic(request: HttpRequest, slug: str, topic_id: int | None = None) -> HttpResponse:
    campaign = authorize(request, slug, May.ORGANIZE).campaign
    if topic_id is None:
        topic = Topic(campaign=campaign)
    else:
        topic = get_object_or_404(campaign.topics, pk=topic_id)
    initial = {name: getattr(topic, name) for name in TopicForm.base_fields}
    form = TopicForm(initial=initial, **posted(request))
    # Runs and judgments refer to the id.
    form.fields["key"].disabled = topic_id is not None
    if topic.pk and "delete" in request.POST:
        with refusals_shown_on(form):
            delete_topic(topic=topic)
            messages.success(request, f"Deleted topic {topic.key}.")
            return redirect("topics", slug)
    elif form.is_valid():
        for name, value in form.cleaned_data.items():
            setattr(topic, name, value.replace("\r\n", "\n") if isinstance(value, str) else value)
        with refusals_shown_on(form), writing(campaign):
            save_topic(topic=topic)
            save_boolean_queries(campaign=campaign, queries={topic.key: topic.boolean_query})
            messages.success(request, f"Saved topic {topic.key}.")
            return redirect("topics", slug)
    context = {"form": form, "topic": topic, "deletable": topic.pk and not is_in_use(topic)}
    return render(request, "topics/topic_form.html", context)
