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
from assessments.judgments.record import LONGEST_NOTE
from assessments.judgments.sources import check_source_name, find_source, source_named
from assessments.models import Judgment, Labeller, Source
from campaigns.documents.importing import add_new_documents
from campaigns.id_mappings import ASK
from campaigns.models import Campaign
from campaigns.scale import ScaleStep, name_grades
from campaigns.storage.database import writing
from campaigns.topics import add_new_topics
from poolhouse_core.formats.files import InputFile, find_files
from poolhouse_core.formats.options import DEFAULTS, ReadOptions
from poolhouse_core.formats.qrels import QrelsTable, read_qrels
from poolhouse_core.refusal import Refusal, message
from poolhouse_core.report import Outcome, Progress, Report, counted, unwatched
from pooling.sampling.store import import_strata

Kind = Source.Kind
CANNOT_JUDGE = Judgment.Verdict.CANNOT_JUDGE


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
    """Each file is a source of its own, unless all are one `assessor`'s or one `model`'s.

    So is each judge that a file names.
    """
    if assessor and model:
        raise Refusal("Grades come from an assessor or from a model. Name only one of the two.")
    kind = Kind.PERSON if assessor else Kind.MODEL if model else Kind.IMPORT
    name = "" if kind == Kind.IMPORT else check_source_name(assessor or model)
    if model and Labeller.objects.filter(source=find_source(campaign, kind, name) or 0).exists():
        raise Refusal(f"{name} has labels from a prompt here. Import these under another name.")
    tables = []
    for file in find_files(files):
        progress(f"Reading {file.name}")
        tables.append((file, read_qrels(file, options)))
    if not tables:
        raise Refusal("There is no file to import. Choose a file of qrels.")
    qrels_files = [each for file, table in tables for each in _by_judge(file, table, name)]
    as_given = _topic_ids(qrels_files)

    def dry_run(qrels_files: list[QrelsFile]) -> None:
        for group in _by_source(qrels_files, kind, name).values():
            one_grade_a_pair(group)
        copies = [
            replace(qrels_file, outcome=Outcome(qrels_file.file.name)) for qrels_file in qrels_files
        ]
        with writing(campaign), transaction.atomic():
            fit_scale(campaign, copies, source_named(campaign, kind, name or "-"))
            transaction.set_rollback(True)

    qrels_files = match_ids(campaign, qrels_files, ids, dry_run, progress)
    mapped = as_given - _topic_ids(qrels_files)
    queries = [topic for _, table in tables for topic in table.topics if topic.id not in mapped]
    by_source = _by_source(qrels_files, kind, name)
    given = {key: one_grade_a_pair(group) for key, group in by_source.items()}
    progress("Storing the judgments")
    latest_judgments(campaign, kind)  # Read ahead, so that the transaction has only to catch up.
    with official_changes(campaign) as changes, writing(campaign):
        campaign.refresh_from_db(fields=["grades_named", "threshold"])
        sources = [source_named(campaign, *key) for key in given]
        notes = _name_scale(campaign, tables[0][1].grade_names) if kind != Kind.MODEL else []
        notes += fit_scale(campaign, qrels_files, sources[0]) + add_new_topics(campaign, queries)
        notes += fit_topics(campaign, qrels_files)
        topics = dict(campaign.topics.values_list("key", "pk"))
        news = [
            _new_grades(source, given[key], by_source[key], topics)
            for key, source in zip(given, sources, strict=True)
        ]
        for source, rows in zip(sources, news, strict=True):
            record_grades(source, rows.drop_nulls("grade"))
            record_grades(source, rows.filter(pl.col("grade").is_null()), CANNOT_JUDGE)
        for source, lines in zip(sources, given.values(), strict=True):
            if kind != Kind.MODEL and lines["stratum"].count():
                notes += import_strata(campaign, source.pk, lines)
        added = pl.concat(news)
        if kind != Kind.MODEL or sources[0].opted_in:
            mark_changed(added)
    for file, table in tables:
        notes += add_new_documents(campaign, file.name, table.documents)
    if kind == Kind.MODEL and not sources[0].opted_in:
        notes.append(
            "These labels stay out of the official qrels until you opt the model in, under "
            "Progress, Sources, or with `poolhouse model`."
        )
    elif unnamed := [rows for (each, _), rows in given.items() if each == Kind.IMPORT]:
        notes += outranked_note(pl.concat(unnamed), changes.qrels)
    summary = f"Added {counted(added.height, 'judgment')}{f' by {sources[0]}' if name else ''}."
    return Report(f"{summary} {changes}", [qrels_file.outcome for qrels_file in qrels_files], notes)


def _topic_ids(qrels_files: list[QrelsFile]) -> set[str]:
    return {topic for each in qrels_files for topic in each.frame["topic"].unique()}


def _by_source(
    qrels_files: list[QrelsFile], kind: str, name: str
) -> dict[tuple[str, str], list[QrelsFile]]:
    """By the source's kind and name."""
    groups = defaultdict(list)
    spellings: dict[str, str] = {}
    for each in qrels_files:
        if each.judge and not name:
            groups[
                Kind.PERSON.value, spellings.setdefault(each.judge.casefold(), each.judge)
            ].append(each)
        else:
            groups[kind, name or (each.file.stem + each.file.suffix)[:200]].append(each)
    return groups


def _by_judge(file: InputFile, table: QrelsTable, source_name: str) -> list[QrelsFile]:
    rows = table.judgments
    if rows is None:
        rows = table.frame.with_columns(judge=pl.lit(None, pl.String), note=pl.lit(""))
    is_sampled = table.strata is not None and len(table.strata) == rows.height
    rows = rows.with_columns(
        stratum=table.strata if is_sampled else pl.lit(None),
        note=pl.col("note").str.replace_all("\0", "").str.head(LONGEST_NOTE),
    ).cast({"stratum": pl.String})
    parts = rows.partition_by("judge", maintain_order=True) if rows["judge"].count() else [rows]
    if source_name and len(parts) > 1:
        fix = message(
            "Import it without a name, or {pass --columns=} to ignore who judged.", "judge="
        )
        raise file.refusal(f"It has {len(parts):,} judges, and each is a source of their own.", fix)
    found = []
    for part in parts:
        judge = check_source_name(part["judge"][0]) if part["judge"].count() else ""
        outcome = Outcome(f"{file.name}, {judge}" if judge else file.name)
        found.append(QrelsFile(file, part.drop("judge"), outcome, judge))
    found[0].outcome.notes += table.notes
    return found


def _name_scale(campaign: Campaign, names: dict[int, str]) -> list[str]:
    """A file's names for its grades are taken by a campaign that has no grades of its own yet."""
    if (
        not names
        or campaign.grades_named
        or Judgment.objects.filter(source__campaign=campaign).exists()
    ):
        return []
    steps = [ScaleStep(*each) for each in sorted(names.items())]
    try:
        name_grades(campaign=campaign, steps=steps, threshold=campaign.threshold)
    except Refusal as refusal:
        return [f"The file's names for its grades were not used. {refusal}"]
    return [f"The scale is now the file's: {', '.join(f'{v} {n}' for v, n, _ in steps)}."]


def _new_grades(
    source: Source, rows: pl.DataFrame, qrels_files: list[QrelsFile], topics: dict[str, int]
) -> pl.DataFrame:
    """The rows that are not already the source's latest grade. Sets each file's outcome."""
    latest = latest_judgments(source.campaign, source.kind).filter(source=source.pk, purpose="real")
    earlier = latest.select(*PAIR, earlier="grade", known=pl.lit(True))
    rows = rows.with_columns(pl.col("topic").replace_strict(topics, return_dtype=pl.Int64))
    rows = rows.join(earlier, on=PAIR, how="left")
    # A negative grade says "not judged", which takes no grade away.
    unjudged = (pl.col("grade").fill_null(0) < 0) & (pl.col("earlier").fill_null(-1) >= 0)
    differs = pl.col("grade").ne_missing(pl.col("earlier")) | pl.col("known").is_null()
    new = rows.filter(differs, ~unjudged)
    for number, qrels_file in enumerate(qrels_files):
        own = new.filter(qrels_file=number)
        qrels_file.outcome.result = f"{counted(own.height, 'judgment')} added"
        if revised := own["earlier"].count():
            qrels_file.outcome.result += f", {revised:,} in place of an earlier grade"
        if kept := qrels_file.frame.height - own.height:
            qrels_file.outcome.result += f"; {kept:,} already there"
    if source.kind == Kind.IMPORT and (
        others := earlier["earlier"].count() - rows["earlier"].count()
    ):
        qrels_files[-1].outcome.notes.append(
            f"An earlier file of this name graded {counted(others, 'other pair')}, and those "
            "grades stay. To drop them, withdraw it under Progress, Sources, and import again."
        )
    return new
