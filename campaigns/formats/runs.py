"""Reading runs, in every form."""

from dataclasses import dataclass, field, replace

import polars as pl

from campaigns.formats.checkpoints import gathered
from campaigns.formats.files import InputFile
from campaigns.formats.findings import Findings, quoted
from campaigns.formats.options import DEFAULTS, ReadOptions
from campaigns.formats.pairs import PAIR, counts_upwards, repeated
from campaigns.formats.records import DocumentRecord, TopicRecord
from campaigns.formats.roles import Form
from campaigns.formats.run_columns import find_run_column
from campaigns.formats.run_forms import COLBERT, FORMS, LIST, MSMARCO, ROLES, SET, open_run
from campaigns.formats.run_lines import read_lines
from campaigns.formats.tables import Table
from campaigns.formats.web_results import documents_of, lookalike_notes, topics_of

__all__ = ["FORMS", "ROLES", "RunTable", "read_new_runs", "read_runs"]


@dataclass(frozen=True)
class RunTable:
    # topic, document and score in the file's order. `keep_ranks` adds line, and rank if stated.
    frame: pl.DataFrame
    # In order of appearance. A run or engine column gives each run its one tag.
    tags: list[str]
    ranked: bool
    form: str
    notes: list[str] = field(default_factory=list)
    documents: list[DocumentRecord] = field(default_factory=list)
    topics: list[TopicRecord] = field(default_factory=list)
    # The role that each of the file's columns was given.
    columns: tuple[str, ...] = ()
    # With these, `read_runs` gives the same runs.
    options: ReadOptions = DEFAULTS


class _HasRunColumn(Exception):
    """Holds the column's header."""


def read_runs(file: InputFile, options: ReadOptions = DEFAULTS) -> list[RunTable]:
    """One run, unless the file has a run or engine column or is to be split by tag.

    Stored files are read again with this, so it must go on accepting all that it ever has.
    """
    return _read(file, options, is_new=False)


def read_new_runs(
    file: InputFile, options: ReadOptions = DEFAULTS, depth: int | None = None
) -> list[RunTable]:
    """Also limits the ids' length and each topic's `depth`, and looks for runs that would merge."""
    try:
        return _read(file, options, is_new=True, depth=depth)
    except _HasRunColumn as found:
        said = replace(options, columns=(*options.columns, f"run={found}"))
        return _read(file, said, is_new=True, depth=depth)


def _read(
    file: InputFile, options: ReadOptions, is_new: bool, depth: int | None = None
) -> list[RunTable]:
    table, form = open_run(file, options)
    findings = Findings(file)
    tags: dict[str, None] = {}

    def check(frame: pl.DataFrame) -> pl.DataFrame:
        if frame.height:
            if not options.form and not findings.count and form in (MSMARCO, COLBERT):
                _require_plain_ranks(file, frame, form)
            _check_one_run(table, frame)
            _check_repeats(frame, list(tags), findings)
            if depth:
                _check_depth(frame, depth, findings)
        findings.refuse()
        return frame

    frame = check(gathered(read_lines(table, options, findings, tags, is_new), check))
    if frame.is_empty():
        raise file.refusal("The file holds no results.", "Check that it is the right file.")

    notes = [*table.notes, *lookalike_notes(frame)]
    documents = documents_of(frame)
    parts = frame.partition_by("run", maintain_order=True) if "run" in frame else [frame]
    return [
        RunTable(
            frame=_scored(part, form, options),
            tags=[part["run"][0]] if "run" in part else list(tags),
            ranked=form is not SET,
            form=form.name,
            notes=[*notes, *_order_notes(part, form, options)],
            documents=[documents[id] for id in part["document"].unique(maintain_order=True)]
            if documents
            else [],
            topics=topics_of(part),
            columns=table.columns,
            options=options,
        )
        for part in parts
    ]


def _require_plain_ranks(file: InputFile, frame: pl.DataFrame, form: Form) -> None:
    if counts_upwards(frame, "rank"):
        return
    cause = "The third column does not count up from 0 or 1 in every topic, "
    if form is MSMARCO:
        raise file.refusal(
            cause + "so it could be a rank or a score.",
            "Pass --form scores if the highest is best, or --form msmarco if the lowest is.",
        )
    raise file.refusal(
        cause + "so the four columns are not plainly topic, document, rank and score.",
        "If they are, pass --form colbert; if not, name them with --columns.",
    )


def _check_one_run(table: Table, frame: pl.DataFrame) -> None:
    if not (found := find_run_column(table, frame)):
        return
    title, is_certain = found
    if is_certain:
        raise _HasRunColumn(title)
    raise table.file.refusal(
        f"The column {quoted(title)} seems to tell several runs apart.",
        f"Pass --columns 'run={title}' if it does, or --columns 'run=' if all rows are one run.",
        table.header.line or None if table.header else None,
    )


def _check_repeats(frame: pl.DataFrame, tags: list[str], findings: Findings) -> None:
    key = [*PAIR, "run"] if "run" in frame else PAIR
    repeats = repeated(frame, key)
    if repeats.is_empty():
        return
    fix = "Keep one of the two."
    if len(tags) > 1 and "run" not in frame:
        fix = "The file has several tags: pass --split-by-tag if each is a run of its own."
    findings.add(
        repeats.with_columns(first=pl.col("line").first().over(key)),
        ~pl.struct(key).is_first_distinct(),
        lambda row: (
            f"Document {quoted(row['document'])} is repeated in topic "
            f"{quoted(row['topic'])}"
            + (f" (first on line {row['first']})." if row["first"] else ".")
        ),
        fix,
    )


def _check_depth(frame: pl.DataFrame, depth: int, findings: Findings) -> None:
    findings.add(
        frame,
        pl.int_range(pl.len()).over(["topic", "run"] if "run" in frame else "topic") == depth,
        lambda row: f"Topic {quoted(row['topic'])} has more than {depth:,} documents.",
        f"Keep the best {depth:,}.",
    )


def _scored(frame: pl.DataFrame, form: Form, options: ReadOptions) -> pl.DataFrame:
    if form is SET:
        frame = frame.with_columns(score=pl.lit(0.0))
    elif form is LIST:
        frame = frame.with_columns(score=-1.0 - pl.int_range(pl.len()).over("topic"))
    elif "score" not in frame:
        frame = frame.with_columns(score=0.0 - pl.col("rank"))
    columns = [frame[name] for name in (*PAIR, "score")]
    if options.keep_ranks:
        columns.append(frame["line"])
        if "rank" in frame:
            columns.append(frame["rank"].cast(pl.Int64, strict=False))
    return pl.DataFrame(columns)


def _order_notes(frame: pl.DataFrame, form: Form, options: ReadOptions) -> list[str]:
    if form is SET and not options.form:
        return [
            "With no rank or score, this is an unranked set. If its rows stand best first, "
            "pass --form list."
        ]
    if form is LIST and not options.form:
        return ["Each list was read as a ranking, best first. If it is not, pass --form set."]
    if form in (SET, LIST) or "score" in frame:
        return []
    if shared := repeated(frame, ["topic", "rank"]).height:
        return [f"{shared:,} documents share a rank with another; such ties go by document id."]
    return []
