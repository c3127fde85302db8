"""Making a baseline run, with a form for each method."""

import re
from typing import Any

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from campaigns.documents.stored import document_count
from campaigns.jobs.running import draft_job, start_job
from campaigns.language.analyzer import LANGUAGE_LABELS
from campaigns.models import Campaign
from campaigns.people.access import May
from evaluation.diagnostics.sweep import TERM_LABELS
from poolhouse.web.access import authorize
from poolhouse.web.forms import posted, refusals_shown_on
from pooling.retrieval.baselines import add_baseline
from pooling.retrieval.settings import BM25, MAX_DEPTH, TOPIC_FIELDS, TfIdf, settings_from
from pooling.retrieval.stored_texts import partial_corpus_note
from pooling.runs.written import check_run_name

TITLES = {"bm25": "BM25", "tfidf": "tf-idf", "boolean": "Boolean"}


def term_frequency_field() -> forms.ChoiceField:
    choices = {
        "log": "Logarithmic: 1 + log(count)",
        "raw": "Raw: the count",
        "relative": "Relative: count divided by length",
    }
    return forms.ChoiceField(label="Term frequency", choices=choices, initial=TfIdf.tf)


def terms_field() -> forms.ChoiceField:
    return forms.ChoiceField(
        choices=TERM_LABELS, initial=TfIdf.terms, help_text="Two-word phrases are more specific."
    )


def threshold_field() -> forms.FloatField:
    return forms.FloatField(
        label="Weight threshold",
        min_value=0,
        initial=0,
        help_text="Only terms with a higher weight are indexed. Lower is more exhaustive.",
    )


class WordsForm(forms.Form):
    language = forms.ChoiceField(
        choices=LANGUAGE_LABELS, help_text="Chooses the stemmer and the stop list."
    )
    stem = forms.BooleanField(label="Stem words", required=False, initial=True)


class RankedForm(WordsForm):
    stop = forms.BooleanField(label="Drop stop words", required=False, initial=True)
    topic_fields = forms.MultipleChoiceField(
        label="Topic fields to use as the query",
        choices={name: name.capitalize() for name in TOPIC_FIELDS},
        initial=["title"],
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Choose at least one."},
    )
    depth = forms.IntegerField(
        min_value=1, max_value=MAX_DEPTH, initial=BM25.depth, help_text="Documents per topic."
    )

    def clean(self) -> None:
        # The setting is called `fields`, a name that Django's forms already use.
        self.cleaned_data["fields"] = self.cleaned_data.pop("topic_fields", [])


class BM25Form(RankedForm):
    k1 = forms.FloatField(
        label="k1",
        min_value=0,
        max_value=1000,
        initial=BM25.k1,
        help_text="How much a term's repeats count.",
    )
    b = forms.FloatField(
        label="b",
        min_value=0,
        max_value=1,
        initial=BM25.b,
        help_text="How much length counts against a document, from 0 to 1.",
    )


class WeightsForm(RankedForm):
    tf = term_frequency_field()
    scoring = forms.ChoiceField(
        choices={"sum": "Sum of the weights", "cosine": "Cosine"}, initial=TfIdf.scoring
    )


class TfIdfForm(WeightsForm):
    terms = terms_field()
    threshold = threshold_field()


class SweepForm(WeightsForm):
    thresholds = forms.CharField(
        label="Weight thresholds",
        required=False,
        max_length=500,
        help_text="Such as 0 1.5 3. Leave it empty to spread them over the collection's weights.",
    )

    def clean_thresholds(self) -> Any:
        try:
            # A comma between digits could be a decimal comma, so it is not a separator.
            parts = re.split(r"[,;]?\s+|;", self.cleaned_data["thresholds"])
            return [float(part) for part in parts if part]
        except ValueError:
            raise forms.ValidationError(
                "Give numbers with spaces between, as in 0 1.5 3."
            ) from None


class NamingForm(forms.Form):
    name = forms.CharField(
        label="Run name", required=False, help_text="If empty, it is named after its settings."
    )
    team = forms.CharField(required=False, max_length=200)


class IndexTermsForm(forms.Form):
    tf = term_frequency_field()
    terms = terms_field()
    threshold = threshold_field()


FORMS = {"bm25": BM25Form, "tfidf": TfIdfForm, "boolean": WordsForm}


def make_baseline(request: HttpRequest, slug: str, method: str = "bm25") -> HttpResponse:
    access = authorize(request, slug, May.ORGANIZE)
    campaign = access.campaign
    if method not in FORMS:
        raise Http404
    # A sweep's table links here with the settings of one of its rows.
    initial: dict[str, object] = {"language": campaign.language, **request.GET.dict()}
    if fields := request.GET.getlist("fields"):
        initial["topic_fields"] = fields
    form, naming = (
        FORMS[method](initial=initial, **posted(request)),
        NamingForm(**posted(request)),
    )
    if form.is_valid() and naming.is_valid():
        with refusals_shown_on(form):
            check_run_name(naming.cleaned_data["name"])
            settings = settings_from({"method": method, **form.cleaned_data}).as_dict()
            job = draft_job(
                campaign=campaign,
                user=access.user,
                title=f"{TITLES[method]} baseline",
                action=add_baseline,
                arguments={"settings": settings, **naming.cleaned_data},
                next_url=reverse("runs", args=[slug]),
            )
            return redirect(start_job(job))
    context = {"form": form, "naming": naming, "method": method, "title": TITLES[method]}
    context["with_query"] = campaign.topics.exclude(boolean_query="").count()
    return render(request, "runs/baseline.html", context | baseline_context(campaign))


def baseline_context(campaign: Campaign) -> dict[str, object]:
    """The counts of documents and topics that every baseline page shows."""
    documents = document_count(campaign)
    return {
        "documents": documents,
        "topics": campaign.topics.count(),
        "partial_note": partial_corpus_note(campaign) if documents else "",
    }
