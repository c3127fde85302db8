"""From the spool into the database, in transactions too short for an assessor to notice."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from django.db.models import F
from django.utils import timezone

from campaigns.database import in_chunks, insert_rows, staging, writing
from campaigns.document_spool import CONTENT, Spool
from campaigns.formats.findings import quoted
from campaigns.formats.problems import InputError, Problem
from campaigns.models import Campaign, Document, DocumentBatch
from campaigns.refusal import Refusal
from campaigns.report import Progress, counted
from campaigns.signals import documents_changed, replacing_documents

ROWS_A_TRANSACTION = 2000
CHARACTERS_A_TRANSACTION = 2**20

Rows = list[tuple[Any, ...]]


class Stored(NamedTuple):
    digest: str
    batch: int
    pk: int


class DocumentWriter:
    """The documents show all at once, at the end, when those that they replace go."""

    def __init__(self, campaign: Campaign, spool: Spool, progress: Progress) -> None:
        self.campaign, self.spool, self.progress = campaign, spool, progress
        self.tally: Counter[str] = Counter()
        self._earlier = self._complete_batches()
        # Each with the digest of its successor.
        self._replaced: dict[Stored, str] = {}
        self.notes: list[str] = []

    def refuse_overwriting(self) -> None:
        for rows in self._chunks("Checked") if self._earlier else ():
            known = self._stored(rows)
            for key, digest, *_ in rows:
                if key in known and known[key].digest not in ("", digest):
                    cause = f"The campaign already has a document {quoted(key)} with other text."
                    fix = "Overwrite it with --replace; judged pairs are then queued again."
                    raise InputError(Problem(*self.spool.places(key)[0], cause, fix))

    def write(self) -> None:
        batch = DocumentBatch.objects.create(campaign=self.campaign)
        try:
            for rows in self._chunks("Stored"):
                known = self._stored(rows)
                new = [row for row in rows if row[0] not in known]
                changed = [
                    row for row in rows if row[0] in known and known[row[0]].digest != row[1]
                ]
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

    def _stored(self, rows: Rows) -> dict[str, Stored]:
        if not self._earlier:
            return {}
        found = Document.objects.filter(campaign=self.campaign, key__in=[row[0] for row in rows])
        return {
            key: Stored(digest, batch, pk)
            for key, digest, batch, pk in found.values_list("key", "digest", "batch", "pk")
            if batch in self._earlier
        }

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
        replaced = {old.pk: digest for old, digest in self._replaced.items()}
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
