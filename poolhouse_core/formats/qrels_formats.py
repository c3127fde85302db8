"""The formats that qrels come in, and how to tell which one a file has."""

import polars as pl

from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.headers import (
    DOCUMENT,
    FIELDS,
    QUERY,
    SKIP,
    TOPIC,
    URL,
    ColumnRole,
    PairFormat,
)
from poolhouse_core.formats.pairs import counts_upwards
from poolhouse_core.refusal import message

TREC_COLUMNS = ("topic", "iteration", "document", "grade")
THREE_COLUMNS = ("topic", "document", "grade")

TREC = PairFormat("trec", "TREC: topic iteration document grade", TREC_COLUMNS)
SUBTOPICS = PairFormat(
    "subtopics", "TREC with subtopics: a pair's highest grade counts", TREC_COLUMNS
)
ROUNDS = PairFormat("rounds", "TREC with rounds: a pair's latest round counts", TREC_COLUMNS)
BEIR = PairFormat("beir", "BEIR: topic document grade, the highest best", THREE_COLUMNS)
CRANFIELD = PairFormat("cranfield", "Cranfield: topic document grade, with 1 best", THREE_COLUMNS)
CACM = PairFormat("cacm", "CACM: topic document, every line relevant", ("topic", "document"))
IR_DATASETS = PairFormat(
    "ir-datasets", "ir_datasets: topic document grade iteration", (*THREE_COLUMNS, "iteration")
)
PRELS = PairFormat(
    "prels", "prels: topic document grade method probability", (*THREE_COLUMNS, SKIP, SKIP)
)
STRATA = PairFormat(
    "strata",
    "Sampled: topic iteration document stratum grade",
    ("topic", "iteration", "document", "stratum", "grade"),
)
JSON = PairFormat("json", "JSON: {topic: {document: grade}}")
TABLE = PairFormat("table", "A table with a header")
FORMATS = (TREC, SUBTOPICS, ROUNDS, BEIR, CRANFIELD, CACM, IR_DATASETS, PRELS, STRATA, JSON, TABLE)

GRADE = ColumnRole(
    "grade",
    "Grade",
    (
        "grade relevance rel label relevant judgment judgement rating qrel isrelevant "
        "relevancegrade relevancelabel relevancelevel relevancescore escilabel",
        "score",
    ),
)
ROLES = (
    TOPIC,
    DOCUMENT,
    GRADE,
    ColumnRole(
        "iteration", "Subtopic or round", ("subtopic subtopicid", "round", "iteration iter")
    ),
    ColumnRole("stratum", "Stratum", ("stratum strata",)),
    QUERY,
    URL,
    ColumnRole("judge", "Assessor", ("judge", "assessor", "rater", "annotator", "judgedby")),
    ColumnRole(
        "note",
        "Explanation",
        ("explanation", "reason", "reasoning", "rationale", "note", "notes", "comment", "comments"),
    ),
    ColumnRole("unrateable", "Cannot judge (true or false)"),
    ColumnRole("need", "Information need", ("informationneed",)),
    FIELDS,
    ColumnRole("labels", "The grades' names, as JSON", ("scalelabels",)),
)

# Grades, rounds and subtopics are small numbers. Few collections have only such ids.
SMALL = 100


def recognise(
    file: InputFile, cells: pl.DataFrame, width: int, sampled: bool = False
) -> PairFormat:
    """The format of qrels without a header, from all their rows of this width."""
    line = cells["line"][0]
    has_iteration = width > 2 and cells["1"].is_in(["0", "Q0"]).all()
    if width == 2:
        return CACM
    if width == 3 and not (has_iteration and (cells.height > 1 or cells["1"][0] == "Q0")):
        return _of_three(file, cells)
    if width == 4:
        return TREC if has_iteration else _of_four(file, cells)
    if width == 5 and has_iteration:
        if sampled:
            return STRATA
        raise file.refusal(
            "Of five columns, the grade could be the fourth or the fifth.",
            message("{Pass --form} trec for the fourth, or {--form} strata for the fifth."),
            line,
        )
    if width == 5 and _are_prels(cells):
        return PRELS
    fix = message(
        "If these are qrels, name their columns, as in {--columns} topic,-,document,grade."
    )
    raise file.refusal(
        f"The line has {width} column{'s' * (width != 1)}, where TREC qrels have 4: topic "
        "iteration document grade.",
        message("This looks like a run. {}", fix) if width == 6 else fix,
        line,
    )


def _numbers(cells: pl.Series) -> pl.Series:
    return cells.cast(pl.Float64, strict=False).fill_null(float("inf"))


def _are_small(cells: pl.Series) -> bool:
    """Nearly all, so that one typing error is reported as that and not as another format."""
    return (_numbers(cells).abs() <= SMALL).sum() >= 0.9 * cells.len()


def _are_prels(cells: pl.DataFrame) -> bool:
    method, probability = _numbers(cells["3"]), _numbers(cells["4"])
    return (
        _are_small(cells["2"])
        and ((method % 1 == 0) & (probability > 0) & (probability <= 1)).all()
    )


def _of_three(file: InputFile, cells: pl.DataFrame) -> PairFormat:
    rows = cells.select(topic="0", grade=_numbers(cells["2"]))
    grades = set(rows["grade"].unique())
    if len(grades) >= 5 and counts_upwards(rows, "grade"):
        fix = message("This looks like a run. If it holds grades, {pass --form} beir.")
        raise file.refusal("The third column counts upwards in every topic, as ranks do.", fix)
    numbered = cells.select(pl.col("0", "1").str.contains("^[0-9]+$").all()).row(0) == (True, True)
    if not (numbered and grades <= {-1, 1, 2, 3, 4} and grades & {-1, 4} and len(grades) > 2):
        return BEIR
    # In Cranfield's qrels, each topic has exactly one -1.
    sources = rows.group_by("topic").agg(once=(pl.col("grade") == -1).sum() == 1)["once"]
    if len(grades) == 5 and sources.len() >= 5 and sources.sum() >= 0.9 * sources.len():
        return CRANFIELD
    raise file.refusal(
        "The grades could run either way: in Cranfield's qrels 1 is the best and 4 the weakest.",
        message("{Pass --form} cranfield if 1 is best, or {--form} beir if the highest is."),
    )


def _of_four(file: InputFile, cells: pl.DataFrame) -> PairFormat:
    """The document is in the third column (TREC) or in the second (CACM and ir_datasets)."""
    last_is_iteration = ((_numbers(cells["3"]) == 0) | (cells["3"] == "Q0")).all()
    if last_is_iteration and (_numbers(cells["2"]) == 0).all():
        return CACM
    # An iteration is a small number, or one of a few labels.
    second_is_iteration = _are_small(cells["1"]) or cells["1"].n_unique() <= max(
        1, cells.height // 3
    )
    if not _are_small(cells["2"]):
        if second_is_iteration or cells["1"].str.contains("^Q?[0-9]$").any():
            return TREC
    elif last_is_iteration and (cells["1"].n_unique() > 1 or not _are_small(cells["1"])):
        return IR_DATASETS
    elif second_is_iteration and (
        cells["1"].n_unique() == 1 or cells.select("0", "1").is_duplicated().any()
    ):
        return TREC
    raise file.refusal(
        "The document could be in the second column or in the third.",
        message(
            "{Pass --form} ir-datasets for topic document grade iteration, {--form} trec for "
            "topic iteration document grade, or name the columns with {--columns}."
        ),
        cells["line"][0],
    )
