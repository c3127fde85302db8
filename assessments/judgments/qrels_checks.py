"""What a campaign asks of a qrels file, beyond being readable."""

from dataclasses import dataclass

import polars as pl

from assessments.judgments.latest import PAIR
from assessments.models import Source
from campaigns.models import Campaign
from campaigns.scale import MAX_GRADES, extend_scale
from campaigns.topics import ensure_topics
from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.problems import Findings, quoted
from poolhouse_core.refusal import Refusal, message
from poolhouse_core.report import Outcome, counted, some_of


@dataclass(frozen=True)
class QrelsFile:
    """One file's grades (topic, document, grade, line), and its outcome."""

    file: InputFile
    frame: pl.DataFrame
    outcome: Outcome
    # Of a file with several judges, each has a QrelsFile.
    judge: str = ""


def fit_topics(campaign: Campaign, qrels_files: list[QrelsFile]) -> list[str]:
    """Adds the topics that the campaign lacks."""
    given = {topic for qrels_file in qrels_files for topic in qrels_file.frame["topic"].unique()}
    if missing := ensure_topics(campaign, given):
        return [
            f"Added {counted(len(missing), 'topic')} without text: {some_of(missing)}. Import "
            "the topics to fill them in."
        ]
    return []


def fit_scale(campaign: Campaign, qrels_files: list[QrelsFile], source: Source) -> list[str]:
    """Refuses grades off a named scale, and otherwise points them out."""
    scale = list(campaign.grades.values_list("value", flat=True))
    for qrels_file in qrels_files:
        if campaign.grades_named or source.opted_in:
            check_scale(qrels_file, scale)
        qrels_file.outcome.notes += _off_scale_notes(qrels_file, scale)
    grades = {grade for qrels_file in qrels_files for grade in qrels_file.frame["grade"].unique()}
    grades.discard(None)
    if source.kind != Source.Kind.MODEL:
        return extend_scale(campaign, grades)
    if len(grades) > MAX_GRADES:
        raise Refusal(
            f"These labels take {len(grades):,} values, and a scale holds at most {MAX_GRADES}. "
            "Check which column holds the grade."
        )
    if grades <= set(scale):
        return []
    return [
        message(
            "A model's labels never extend the scale, whose grades are the assessors' buttons. "
            "Those off it are kept as they are. To correct them, import the file again with "
            "{--grades}."
        )
    ]


def check_scale(qrels_file: QrelsFile, scale: list[int]) -> None:
    findings = Findings(qrels_file.file)
    findings.add(
        qrels_file.frame,
        ~pl.col("grade").is_in(scale),
        lambda row: f"Grade {row['grade']} is off the scale ({_listed(scale)}).",
        lambda row: message(
            "Correct it, add it to the scale, or say which grade it stands for, as in "
            "{--grades} {}={}.",
            row["grade"],
            min(scale, key=lambda step: abs(step - row["grade"])),
        ),
    )
    findings.refuse()


def _off_scale_notes(qrels_file: QrelsFile, scale: list[int]) -> list[str]:
    off_scale = (
        qrels_file.frame.filter(~pl.col("grade").is_in(scale))
        .group_by("grade")
        .agg(pl.len(), pl.col("line").head(5))
        .sort("len", "grade")
    )
    notes = []
    for grade, count, lines in off_scale.head(8).iter_rows():
        where = f"line{'s' if count > 1 else ''} {_listed(lines)}"
        if count > len(lines):
            where += f" and {count - len(lines):,} more"
        where = where if lines[0] else counted(count, "pair")
        notes.append(f"Grade {grade} was not on the scale ({_listed(scale)}): {where}.")
    if off_scale.height > len(notes):
        notes.append(f"Nor were {counted(off_scale.height - len(notes), 'other grade')}.")
    return notes


def one_grade_a_pair(qrels_files: list[QrelsFile]) -> pl.DataFrame:
    """The rows of one source's files, each pair once, with the number of its `qrels_file`."""
    rows = pl.concat(
        qrels_file.frame.with_columns(qrels_file=number)
        for number, qrels_file in enumerate(qrels_files)
    )
    if len(qrels_files) == 1:
        return rows
    first = pl.col("grade", "line", "qrels_file").first().over(PAIR).name.prefix("first_")
    clashes = rows.with_columns(first).filter(pl.col("grade") != pl.col("first_grade"))
    if not clashes.is_empty():
        number = clashes["qrels_file"][0]
        findings = Findings(qrels_files[number].file)
        findings.add(
            clashes,
            pl.col("qrels_file") == number,
            lambda row: (
                f"Document {quoted(row['document'])} has grade {row['grade']} in topic "
                f"{quoted(row['topic'])}, but {row['first_grade']} in "
                f"{qrels_files[row['first_qrels_file']].file.name}"
                + (f", line {row['first_line']}." if row["first_line"] else ".")
            ),
            "These files count as one source. Import different assessors' files separately, "
            "and a revision after the file that it revises.",
        )
        findings.refuse()
    return rows.unique(PAIR, keep="first", maintain_order=True)


def _listed(numbers: list[int]) -> str:
    return some_of([str(number) for number in numbers], 12)
