"""A campaign's documents as texts to index, and whether they are the whole collection."""

from collections.abc import Iterator

import polars as pl
from django.db.models import Max, Min

from campaigns.documents.fields import TEXT, TITLE, FieldSettings, all_fields
from campaigns.documents.stored import document_count, stored_documents
from campaigns.models import Campaign, Document
from campaigns.storage.cache import Cache
from campaigns.storage.database import in_chunks
from poolhouse_core.refusal import Refusal
from poolhouse_core.report import Progress, counted
from pooling.models import Run
from pooling.retrieval.corpus import texts_of
from pooling.retrieval.index_folders import documents_version
from pooling.runs.store import load_runs

COLUMNS = pl.Schema({"id": pl.String, "title": pl.String, "text": pl.String, "is_html": pl.Boolean})
FIRST_ROWS, MAX_ROWS, FRAME_BYTES = 100, 10_000, 4_000_000

# Of the documents that runs name, at most this many are looked up.
SAMPLE = 20_000
_has_missing: Cache[bool] = Cache(size=50)


def require_documents(campaign: Campaign) -> int:
    if not (count := document_count(campaign)):
        raise Refusal("The campaign has no documents to index. Import some first.")
    return count


def stored_texts(campaign: Campaign, progress: Progress) -> Iterator[pl.DataFrame]:
    """Frames of `id` and `text`. It raises a Refusal if the documents changed meanwhile."""
    version, total, done = documents_version(campaign), require_documents(campaign), 0
    searched = FieldSettings.of(campaign).searched
    for batch in list(campaign.document_batches.filter(complete=True).order_by("pk")):
        for frame in _frames(batch.pk, searched):
            progress(f"Indexed {done:,} of {counted(total, 'document')}", done / total)
            done += frame.height
            yield texts_of(frame)
    if documents_version(campaign) != version:
        raise Refusal("The documents changed while they were being indexed. Try again.")
    progress(f"Finishing the index of {counted(total, 'document')}", 1)


def _frames(batch_id: int, searched: list[str]) -> Iterator[pl.DataFrame]:
    """One query per frame, sized from the previous one. An open cursor would block writers."""
    documents = Document.objects.filter(batch=batch_id)
    # Min and Max in one query would scan the table.
    start = documents.aggregate(pk=Min("pk"))["pk"]
    last, size = documents.aggregate(pk=Max("pk"))["pk"], FIRST_ROWS
    while start is not None and start <= last:
        some = documents.filter(pk__gte=start, pk__lt=start + size)
        if searched == [TITLE, TEXT]:
            rows = list(some.values_list("key", "title", "text", "is_html"))
        else:
            rows = [_searched_row(document, searched) for document in some]
        start += size
        if rows:
            frame = pl.DataFrame(list(zip(*rows, strict=True)), COLUMNS, orient="col")
            fitting = int(FRAME_BYTES * frame.height / (frame.estimated_size() + 1))
            size = min(fitting + 1, 4 * size, MAX_ROWS)
            yield frame


def _searched_row(document: Document, searched: list[str]) -> tuple[str, str, str, bool]:
    """The other fields go with the title, which is never HTML."""
    fields = all_fields(document) | {TITLE: document.title}
    heading = "\n".join(fields.get(name, "") for name in searched if name != TEXT)
    return document.key, heading, document.text if TEXT in searched else "", document.is_html


def is_partial(campaign: Campaign) -> bool:
    if (campaign.collection_size or 0) > document_count(campaign):
        return True
    return _has_only_hits(campaign) or _runs_return_missing_documents(campaign)


def _has_only_hits(campaign: Campaign) -> bool:
    """Whether the documents came from a search engine, and nobody has said that they are all."""
    fetched = campaign.runs.filter(settings__has_key="connection")
    return not campaign.collection_size and fetched.exists()


def partial_corpus_note(campaign: Campaign) -> str:
    """Only for organizers, since it mentions runs. Empty where nothing is known to be missing."""
    if not is_partial(campaign):
        return ""
    stored = document_count(campaign)
    if (size := campaign.collection_size or 0) > stored:
        cause = f"Only {stored:,} of the collection's {counted(size, 'document')} are stored."
    elif _has_only_hits(campaign):
        cause = f"The {stored:,} documents here may be only a search engine's hits."
    else:
        cause = f"Other runs name documents that are not among the {stored:,} stored here."
    return (
        f"{cause} A baseline searches this part alone, so its scores cannot be compared with "
        "those of runs over the whole collection."
    )


def _runs_return_missing_documents(campaign: Campaign) -> bool:
    uploaded = campaign.runs.filter(withdrawn=False).exclude(
        kind=Run.Kind.BASELINE, settings__has_key="method"
    )
    if not (blobs := tuple(uploaded.values_list("rankings_blob", flat=True))):
        return False
    version = blobs, documents_version(campaign)
    return _has_missing.get(campaign.uid, version, lambda: _sample_has_missing_documents(campaign))


def _sample_has_missing_documents(campaign: Campaign) -> bool:
    _, runset = load_runs(campaign)
    returned = [pl.Series([], dtype=pl.String)]
    for topic in runset.topics.values():
        codes = topic.codes[:: 1 + len(topic.codes) * len(runset.topics) // (50 * SAMPLE)]
        returned.append(topic.documents.gather(codes).unique())
    named = pl.concat(returned).unique().sort()
    sample = named.gather_every(1 + len(named) // SAMPLE).to_list()
    stored = stored_documents(campaign)
    return any(stored.filter(key__in=keys).count() < len(keys) for keys in in_chunks(sample, 2000))
