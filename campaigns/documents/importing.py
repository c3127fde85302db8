"""Importing documents, however many."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl
from django.db.models import F
from django.utils import timezone

from campaigns.documents.fields import FieldSettings, all_fields
from campaigns.documents.spool import CONTENT, Spool, open_spool
from campaigns.documents.stored import text_digests
from campaigns.models import Campaign, Document, DocumentBatch
from campaigns.signals import documents_changed, replacing_documents
from campaigns.storage.database import in_chunks, insert_rows, staging, writing
from poolhouse_core.formats.document_batches import DocumentBatches
from poolhouse_core.formats.documents import frame_of
from poolhouse_core.formats.files import InputFile, some_files
from poolhouse_core.formats.options import DEFAULTS, ReadOptions
from poolhouse_core.formats.problems import InputError, Problem, quoted
from poolhouse_core.formats.records import DocumentRecord
from poolhouse_core.ids.near_misses import NearMissFilter
from poolhouse_core.refusal import Refusal, message
from poolhouse_core.report import Progress, Report, counted, unwatched

ROWS_A_TRANSACTION = 2000
CHARACTERS_A_TRANSACTION = 2**20
Rows = list[tuple[Any, ...]]


class StoredVersion(NamedTuple):
    digest: str
    batch: int
    pk: int


class DocumentWriter:
    """Copies the spool into the database, in transactions too short for an assessor to notice.

    The documents become visible together at the end, when those that they replace are deleted.
    """

    def __init__(self, campaign: Campaign, spool: Spool, progress: Progress) -> None:
        self.campaign, self.spool, self.progress = campaign, spool, progress
        self.tally: Counter[str] = Counter()
        self._earlier = self._complete_batches()
        self._settings = FieldSettings.of(campaign)
        # Each with the digest of its successor.
        self._replaced: dict[StoredVersion, str] = {}
        self.notes: list[str] = []

    def refuse_overwriting(self) -> None:
        for rows in self._chunks("Checked") if self._earlier else ():
            known = self._stored(rows)
            for key, digest, *_ in self._compared(rows, known)[0]:
                if key in known and known[key].digest not in ("", digest):
                    cause = f"The campaign already has a document {quoted(key)} with other text."
                    fix = message(
                        "Overwrite it with {--replace}; judged pairs are then queued again."
                    )
                    raise InputError(Problem(*self.spool.places(key)[0], cause, fix))

    def write(self) -> None:
        batch = DocumentBatch.objects.create(campaign=self.campaign)
        try:
            for rows in self._chunks("Stored"):
                known = self._stored(rows)
                rows, differing = self._compared(rows, known)
                new = [row for row in rows if row[0] not in known]
                changed = [row for row in rows if row[0] in differing]
                self.tally.update(new=len(new), replaced=len(changed))
                self.tally["empty"] += sum(not row[1] for row in new + changed)
                self._replaced |= {known[row[0]]: row[1] for row in changed}
                with staging():
                    self._insert(batch, new + changed)
            with writing(self.campaign):
                self._complete(batch)
        except BaseException:
            discard_batch(batch)
            raise
        # Even with nothing new, so that importing again finishes what a crash cut short here.
        documents_changed.send(Campaign, campaign=self.campaign)

    def _chunks(self, verb: str) -> Iterator[Rows]:
        done, size = 0, self.spool.size
        for rows in self.spool.chunks(ROWS_A_TRANSACTION, CHARACTERS_A_TRANSACTION):
            yield rows
            done += len(rows)
            self.progress(f"{verb} {done:,} of {counted(size, 'document')}", done / size)

    def _stored(self, rows: Rows) -> dict[str, StoredVersion]:
        if not self._earlier:
            return {}
        found = Document.objects.filter(campaign=self.campaign, key__in=[row[0] for row in rows])
        return {
            key: StoredVersion(digest, batch, pk)
            for key, digest, batch, pk in found.values_list("key", "digest", "batch", "pk")
            if batch in self._earlier
        }

    def _compared(self, rows: Rows, known: dict[str, StoredVersion]) -> tuple[Rows, set[str]]:
        """The rows to store, and the ids of those that differ from a stored document.

        One that differs only in volatile fields keeps the stored digest, and so its judgments.
        """
        differing = {
            key for key, digest, *_ in rows if key in known and known[key].digest != digest
        }
        settings = self._settings
        if not settings.volatile:
            return rows, differing
        stored = Document.objects.filter(pk__in=[each.pk for each in known.values()])
        before, kept = {document.key: document for document in stored}, []
        for key, digest, *content in rows:
            new, old = Document(**dict(zip(CONTENT, content, strict=True))), before.get(key)
            if (
                old
                and old.digest
                and settings.lasting_content(old) == settings.lasting_content(new)
            ):
                digest = old.digest
                (differing.discard if all_fields(old) == all_fields(new) else differing.add)(key)
            kept.append((key, digest, *content))
        return kept, differing

    def _insert(self, batch: DocumentBatch, rows: Rows) -> None:
        place = {"campaign_id": self.campaign.pk, "batch_id": batch.pk}
        rows = [(*row[:5], bool(row[5]), row[6]) for row in rows]
        insert_rows(Document, ["key", "digest", *CONTENT], rows, **place)
        batches = DocumentBatch.objects.filter(pk=batch.pk)
        batches.update(touched=timezone.now(), size=F("size") + len(rows))

    def _drop_replaced(self) -> None:
        for old in in_chunks(list(self._replaced)):
            gone, _ = Document.objects.filter(pk__in=[each.pk for each in old]).delete()
            if gone < len(old):
                raise Refusal(
                    "Another import replaced some of these documents meanwhile. Try again."
                )
        for batch, lost in Counter(each.batch for each in self._replaced).items():
            DocumentBatch.objects.filter(pk=batch).update(size=F("size") - lost)

    def _complete(self, batch: DocumentBatch) -> None:
        others = self._complete_batches() - self._earlier
        ours = Document.objects.filter(batch=batch).values("key")
        if others and Document.objects.filter(batch__in=others, key__in=ours).exists():
            raise Refusal("Another import stored some of these documents meanwhile. Try again.")
        replaced = {old.pk: new for old, new in self._replaced.items() if new != old.digest}
        answers = replacing_documents.send(Campaign, campaign=self.campaign, replaced=replaced)
        finishes: list[Any] = [finish for _, finish in answers]
        self._drop_replaced()
        if self.tally["new"] or self._replaced:
            DocumentBatch.objects.filter(pk=batch.pk).update(complete=True)
        else:
            DocumentBatch.objects.filter(pk=batch.pk).delete()
        self.notes = [note for finish in finishes for note in finish()]

    def _complete_batches(self) -> set[int]:
        batches = self.campaign.document_batches.filter(complete=True)
        return set(batches.values_list("pk", flat=True))


def discard_batch(batch: DocumentBatch) -> None:
    rows = Document.objects.filter(batch=batch).values_list("pk", flat=True)
    while some := list(rows[:ROWS_A_TRANSACTION]):
        with staging():
            Document.objects.filter(pk__in=some).delete()
    batch.delete()


def import_documents(
    *,
    campaign: Campaign,
    files: Iterable[Path | InputFile],
    options: ReadOptions = DEFAULTS,
    replace: bool = False,
    repeats: str = "",
    needed: pl.Series | None = None,
    progress: Progress = unwatched,
) -> Report:
    """With `needed`, only documents with these ids, or nearly these, are kept."""
    progress("Finding the files")
    corpus = DocumentBatches(some_files(files, "documents"), options)
    near_misses = None if needed is None else NearMissFilter(needed)

    def frames() -> Iterator[pl.DataFrame]:
        for frame in corpus:
            step = f"Read {counted(corpus.count, 'document')}; now in {frame['file'][-1]}"
            progress(step, corpus.share_read)
            yield frame.filter(near_misses.passes(frame["id"])) if near_misses else frame

    report = _store(campaign, frames(), replace, repeats, progress)
    report.notes += corpus.notes
    if near_misses:
        report.notes.append(_record_size(campaign, corpus.count))
    return report


def store_documents(
    *, campaign: Campaign, frames: Iterable[tuple[str, pl.DataFrame]], replace: bool = False
) -> Report:
    named = (frame.with_columns(file=pl.lit(name)) for name, frame in frames)
    return _store(campaign, named, replace, "", unwatched)


def add_new_documents(
    campaign: Campaign, origin: str, records: Iterable[DocumentRecord]
) -> list[str]:
    """Those that a file of results or ratings brings. Returns the note that says so."""
    documents = {record.id: record for record in records}
    # A page that was judged under one snippet keeps it.
    for key in text_digests(campaign, documents):
        del documents[key]
    frames = [(origin, frame_of(documents.values()))]
    return [store_documents(campaign=campaign, frames=frames).summary] if documents else []


def _store(
    campaign: Campaign,
    frames: Iterable[pl.DataFrame],
    replace: bool,
    repeats: str,
    progress: Progress,
) -> Report:
    with open_spool() as spool:
        for frame in frames:
            spool.add(frame)
        progress("Sorting the documents")
        dropped = spool.keep_each_once(repeats)
        writer = DocumentWriter(campaign, spool, progress)
        if not replace:
            writer.refuse_overwriting()
        writer.write()
    tally = writer.tally
    stored = tally["new"] + tally["replaced"]
    summary = f"Stored {counted(stored, 'document')}"
    if tally["replaced"]:
        summary += f", {tally['replaced']:,} of them in place of older ones"
    if spool.size > stored:
        summary += f"; {spool.size - stored:,} already there"
    notes = [f"{counted(tally['empty'], 'document')} had no text."] if tally["empty"] else []
    if dropped:
        kept = f"the {repeats} with each id was kept" if repeats else "they add nothing"
        notes.append(f"Left out {counted(dropped, 'repeated document')}: {kept}.")
    return Report(f"{summary}.", notes=notes + writer.notes)


def _record_size(campaign: Campaign, count: int) -> str:
    with writing(campaign):
        campaign.refresh_from_db(fields=["collection_size"])
        campaign.collection_size = max(count, campaign.collection_size or 0)
        campaign.save(update_fields=["collection_size"])
    return (
        f"Of {counted(count, 'document')} read, only those needed were kept. The collection's size "
        f"is recorded as {campaign.collection_size:,}; if these files are only part of it, correct "
        "that in the settings."
    )
