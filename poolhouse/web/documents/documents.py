"""The list of documents, one document, and its index terms."""

from typing import Any
from urllib.parse import urlsplit

import polars as pl
from django.core.paginator import Paginator
from django.db.models.functions import Left
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django_htmx.middleware import HtmxDetails

from campaigns.documents.stored import document_count, stored_documents
from campaigns.people.access import May
from poolhouse.web.access import authorize
from poolhouse.web.runs.baselines import IndexTermsForm
from pooling.retrieval.corpus import texts_of
from pooling.retrieval.indexes import index_or_progress, ready_index
from pooling.retrieval.search import SearchIndex
from pooling.retrieval.settings import TfIdf
from pooling.retrieval.stored_texts import is_partial

PAGE_SIZE = 50

TOP_TERMS, TERMS_PER_PAGE = 15, 200
# Opening a document starts indexing only if the campaign has at most this many documents.
AUTO_INDEX_LIMIT = 200_000


def list_documents(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = authorize(request, slug, May.ORGANIZE).campaign
    # Paging by id stays quick among millions, where an offset would not.
    start = request.GET.get("from", "").replace("\0", "").strip()
    listed = stored_documents(campaign).filter(key__gte=start).order_by("key")
    rows = list(listed.values("key", "title", opening=Left("text", 200))[: PAGE_SIZE + 1])
    context = {
        "count": document_count(campaign),
        "documents": rows[:PAGE_SIZE],
        "following": rows[PAGE_SIZE]["key"] if len(rows) > PAGE_SIZE else None,
        "start": start,
    }
    return render(request, "documents/documents.html", context)


def show_document(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = authorize(request, slug, May.READ_TEXT).campaign
    key = request.GET.get("id", "").replace("\0", "")
    document = stored_documents(campaign).filter(key=key).first()
    context = {"key": key, "document": document}
    return render(request, "documents/document.html", context, status=200 if document else 404)


def show_index_terms(request: HttpRequest, slug: str) -> HttpResponse:
    """The document's page loads the top terms as a fragment; the full page lists them all."""
    campaign = authorize(request, slug, May.READ_TEXT).campaign
    key = request.GET.get("id", "").replace("\0", "")
    document = get_object_or_404(stored_documents(campaign), key=key)
    defaults = {name: field.initial for name, field in IndexTermsForm.base_fields.items()}
    form = IndexTermsForm(defaults | request.GET.dict(), label_suffix="")
    htmx = HtmxDetails(request)
    # This page also asks for the fragment, while it waits for the index.
    in_full = not htmx or urlsplit(htmx.current_url or "").path == reverse(
        "index-terms", args=[slug]
    )
    count = document_count(campaign)
    context: dict[str, Any] = {"key": key, "form": form, "count": count, "in_full": in_full}
    if form.is_valid():
        too_large = not in_full and count > AUTO_INDEX_LIMIT
        index = ready_index(campaign) if too_large else index_or_progress(campaign)
        if isinstance(index, SearchIndex):
            row = {"id": key, "title": document.title, "text": document.text}
            text = texts_of(pl.DataFrame(row | {"is_html": document.is_html}))["text"][0]
            terms = index.document_terms(
                text, TfIdf(language=campaign.language, **form.cleaned_data)
            )
            paginator = Paginator(range(terms.height), TERMS_PER_PAGE if in_full else TOP_TERMS)
            page = paginator.get_page(request.GET.get("page"))
            context |= {"page": page, "rows": terms[list(page)].to_dicts()}
            context["is_partial"] = is_partial(campaign)
        else:
            context["building"] = index
    return render(request, f"documents/index_terms.html{'#terms' * bool(htmx)}", context)
