"""Reading one file of runs into what gets stored. It needs no database, so threads share it."""

import hashlib
import uuid
from dataclasses import dataclass, field, replace

import polars as pl

from campaigns.formats.files import InputFile
from campaigns.formats.findings import Findings, quoted
from campaigns.formats.options import ReadOptions
from campaigns.formats.records import DocumentRecord, TopicRecord
from campaigns.formats.runs import read_new_runs
from pooling.encoding import EncodedRun, Encoder
from pooling.inspection import order_notes
from pooling.ranking import rank


@dataclass(frozen=True)
class Rules:
    """What a shared task asks of a team's run."""

    depth_limit: int | None = None
    valid_ids: pl.Series | None = None


NO_RULES = Rules()


@dataclass
class Arrival:
    file: InputFile
    # Which of the file's runs this is.
    part: int
    digest: str
    # As given, with what the reader settled.
    options: ReadOptions
    tags: list[str]
    ranked: bool
    draft: EncodedRun
    notes: list[str]
    # What a sheet of web results says besides the rankings.
    topics: list[TopicRecord]
    documents: list[DocumentRecord]
    file_blob: uuid.UUID = field(init=False)

    @property
    def line_count(self) -> int:
        return sum(map(len, self.draft.values()))


def read_arrivals(
    file: InputFile, options: ReadOptions, encoder: Encoder, rules: Rules
) -> tuple[list[Arrival], bytes]:
    """The file's runs, ranked, and the file itself, compressed for keeping."""
    tables = read_new_runs(file, replace(options, keep_ranks=True), rules.depth_limit)
    if rules.valid_ids is not None:
        for table in tables:
            _check_documents(file, table.frame, rules.valid_ids)
    packed = file.zstd()
    digest = hashlib.sha256(packed).hexdigest()
    arrivals = []
    for part, table in enumerate(tables):
        ranked = rank(table.frame.drop("line"))
        notes = [*table.notes, *order_notes(ranked)]
        arrivals.append(
            Arrival(
                file=file,
                part=part,
                digest=digest,
                options=replace(table.options, keep_ranks=options.keep_ranks),
                tags=table.tags,
                ranked=table.ranked,
                draft=encoder.draft(ranked),
                notes=notes,
                topics=table.topics,
                documents=table.documents,
            )
        )
    return arrivals, packed


def _check_documents(file: InputFile, frame: pl.DataFrame, valid_ids: pl.Series) -> None:
    findings = Findings(file)
    findings.add(
        frame,
        ~pl.col("document").is_in(valid_ids.implode()),
        lambda row: f"Document {quoted(row['document'])} is not in the collection.",
        "Use the collection's ids exactly.",
    )
    findings.refuse()
