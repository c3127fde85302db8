"""Importing documents, however many."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import polars as pl

from campaigns.database import writing
from campaigns.document_spool import open_spool
from campaigns.document_writer import DocumentWriter, discard_batch
from campaigns.formats.documents.corpus import Corpus
from campaigns.formats.files import InputFile, some_files
from campaigns.formats.id_spellings import Sieve
from campaigns.formats.options import DEFAULTS, ReadOptions
from campaigns.models import Campaign
from campaigns.report import Progress, Report, counted, unwatched

__all__ = ["discard_batch", "import_documents", "store_documents"]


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
    corpus = Corpus(some_files(files, "documents"), options)
    sieve = None if needed is None else Sieve(needed)

    def frames() -> Iterator[pl.DataFrame]:
        for frame in corpus:
            step = f"Read {counted(corpus.count, 'document')}; now in {frame['file'][-1]}"
            progress(step, corpus.share_read)
            yield frame.filter(sieve.passes(frame["id"])) if sieve else frame

    report = _store(campaign, frames(), replace, repeats, progress)
    report.notes += corpus.notes
    if sieve:
        report.notes.append(_record_size(campaign, corpus.count))
    return report


def store_documents(
    *, campaign: Campaign, frames: Iterable[tuple[str, pl.DataFrame]], replace: bool = False
) -> Report:
    named = (frame.with_columns(file=pl.lit(name)) for name, frame in frames)
    return _store(campaign, named, replace, "", unwatched)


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
