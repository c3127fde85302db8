"""Importing qrels, a person's judgments or a model's labels. All of the files, or none."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import polars as pl
from django.db import transaction

from assessments.ids.qrels import match_ids
from assessments.judgments.bulk import mark_changed, official_changes, record_grades
from assessments.judgments.latest import PAIR, latest_judgments
from assessments.judgments.qrels_checks import QrelsFile, fit_scale, fit_topics, one_grade_a_pair
from assessments.judgments.sources import check_source_name, source_grades, source_named
from assessments.models import Source
from campaigns.id_mappings import ASK
from campaigns.models import Campaign
from campaigns.storage.database import writing
from poolhouse_core.formats.files import InputFile, find_files
from poolhouse_core.formats.options import DEFAULTS, ReadOptions
from poolhouse_core.formats.qrels import read_qrels
from poolhouse_core.refusal import Refusal, message
from poolhouse_core.report import Outcome, Progress, Report, counted, unwatched
from pooling.sampling.store import import_strata

Kind = Source.Kind


def outranked_note(rows: pl.DataFrame, official: pl.DataFrame) -> list[str]:
    differing = rows.join(official, on=PAIR).filter(
        pl.col("grade") != pl.col("grade_right"), pl.col("grade") >= 0
    )
    if differing.is_empty():
        return []
    return [
        message(
            "For {} a grade given here is not the official one: adjudications and people's grades"
            " come first, then the file imported last. If each file is one person's work, import "
            "each with {--assessor}, and their median counts.",
            counted(differing.n_unique(PAIR), "pair"),
        )
    ]


def import_qrels(
    *,
    campaign: Campaign,
    files: Iterable[Path | InputFile],
    options: ReadOptions = DEFAULTS,
    assessor: str = "",
    model: str = "",
    ids: str = ASK,
    progress: Progress = unwatched,
) -> Report:
    """Each file is a source of its own, unless all are one `assessor`'s or one `model`'s."""
    if assessor and model:
        raise Refusal("Grades come from an assessor or from a model. Name only one of the two.")
    kind = Kind.PERSON if assessor else Kind.MODEL if model else Kind.IMPORT
    name = "" if kind == Kind.IMPORT else check_source_name(assessor or model)
    qrels_files = []
    for file in find_files(files):
        progress(f"Reading {file.name}")
        qrels_files.append(_read(file, options))
    if not qrels_files:
        raise Refusal("There is no file to import. Choose a file of qrels.")

    def dry_run(qrels_files: list[QrelsFile]) -> None:
        for group in _by_source(qrels_files, name).values():
            one_grade_a_pair(group)
        copies = [
            replace(qrels_file, outcome=Outcome(qrels_file.file.name)) for qrels_file in qrels_files
        ]
        with writing(campaign), transaction.atomic():
            fit_scale(campaign, copies, source_named(campaign, kind, name or "-"))
            transaction.set_rollback(True)

    qrels_files = match_ids(campaign, qrels_files, ids, dry_run, progress)
    by_source = _by_source(qrels_files, name)
    given = {name: one_grade_a_pair(group) for name, group in by_source.items()}
    progress("Storing the judgments")
    latest_judgments(campaign, kind)  # Read ahead, so that the transaction has only to catch up.
    with official_changes(campaign) as changes, writing(campaign):
        campaign.refresh_from_db(fields=["grades_named", "threshold"])
        sources = [source_named(campaign, kind, name) for name in given]
        notes = fit_scale(campaign, qrels_files, sources[0]) + fit_topics(campaign, qrels_files)
        topics = dict(campaign.topics.values_list("key", "pk"))
        news = [
            _new_grades(source, given[name], by_source[name], topics)
            for name, source in zip(given, sources, strict=True)
        ]
        for source, rows in zip(sources, news, strict=True):
            record_grades(source, rows)
        for source, lines in zip(sources, given.values(), strict=True):
            if kind != Kind.MODEL and lines["stratum"].count():
                notes += import_strata(campaign, source.pk, lines)
        added = pl.concat(news)
        if kind != Kind.MODEL or sources[0].opted_in:
            mark_changed(added)
    if kind == Kind.MODEL and not sources[0].opted_in:
        notes.append(
            "These labels stay out of the official qrels until you opt the model in, under "
            "Progress, Sources, or with `poolhouse model`."
        )
    elif kind == Kind.IMPORT:
        notes += outranked_note(pl.concat(given.values()), changes.qrels)
    summary = f"Added {counted(added.height, 'judgment')}{f' by {sources[0]}' if name else ''}."
    return Report(f"{summary} {changes}", [qrels_file.outcome for qrels_file in qrels_files], notes)


def _by_source(qrels_files: list[QrelsFile], name: str) -> dict[str, list[QrelsFile]]:
    groups = defaultdict(list)
    for qrels_file in qrels_files:
        groups[name or (qrels_file.file.stem + qrels_file.file.suffix)[:200]].append(qrels_file)
    return groups


def _read(file: InputFile, options: ReadOptions) -> QrelsFile:
    table = read_qrels(file, options)
    strata = pl.lit(None) if table.strata is None else table.strata
    frame = table.frame.with_columns(stratum=strata).cast({"stratum": pl.String})
    return QrelsFile(file, frame, Outcome(file.name, notes=list(table.notes)))


def _new_grades(
    source: Source, rows: pl.DataFrame, qrels_files: list[QrelsFile], topics: dict[str, int]
) -> pl.DataFrame:
    """The rows that are not already the source's latest grade. Sets each file's outcome."""
    earlier = source_grades(source).select(*PAIR, earlier="grade")
    rows = rows.with_columns(pl.col("topic").replace_strict(topics, return_dtype=pl.Int64))
    rows = rows.join(earlier, on=PAIR, how="left")
    # A negative grade says "not judged", which takes no grade away.
    unjudged = (pl.col("grade") < 0) & (pl.col("earlier").fill_null(-1) >= 0)
    new = rows.filter(pl.col("grade").ne_missing(pl.col("earlier")), ~unjudged)
    for number, qrels_file in enumerate(qrels_files):
        own = new.filter(qrels_file=number)
        qrels_file.outcome.result = f"{counted(own.height, 'judgment')} added"
        if revised := own["earlier"].count():
            qrels_file.outcome.result += f", {revised:,} in place of an earlier grade"
        if kept := qrels_file.frame.height - own.height:
            qrels_file.outcome.result += f"; {kept:,} already there"
    if source.kind == Kind.IMPORT and (others := earlier.height - rows["earlier"].count()):
        qrels_files[-1].outcome.notes.append(
            f"An earlier file of this name graded {counted(others, 'other pair')}, and those "
            "grades stay. To drop them, withdraw it under Progress, Sources, and import again."
        )
    return new
