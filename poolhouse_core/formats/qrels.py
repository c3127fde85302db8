"""Reading qrels, in every format."""

from dataclasses import dataclass, field, replace

import polars as pl

from poolhouse_core.formats import limits
from poolhouse_core.formats import qrels_formats as formats
from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.headers import SKIP, PairFormat, plain
from poolhouse_core.formats.options import DEFAULTS, ReadOptions
from poolhouse_core.formats.pairs import (
    PAIR,
    check_filled,
    check_id_lengths,
    chosen_format,
    concat_checked,
    open_pairs,
    repeated,
    with_ids,
    without_copies,
)
from poolhouse_core.formats.problems import Findings, InputError, quoted
from poolhouse_core.formats.qrels_formats import FORMATS, ROLES
from poolhouse_core.formats.tables import InputTable
from poolhouse_core.formats.web_results import filled_down
from poolhouse_core.refusal import message

WORDS = {"true": 1, "yes": 1, "relevant": 1, "false": 0, "no": 0}
WORDS |= dict.fromkeys(["not relevant", "non-relevant", "nonrelevant", "irrelevant"], 0)
CRANFIELD_GRADES = {"1": 4, "2": 3, "3": 2, "4": 1, "-1": 0}

LATEST_ROWS = 1000
NOTES = {
    formats.CRANFIELD: [
        "Cranfield's grades were reversed: its 1, the best, is now 4, its 4 is 1, and its -1 is 0.",
        "Cranfield's topic numbers are positions in cran.qry (1 to 225), not its .I numbers.",
    ],
    formats.IR_DATASETS: ["The columns were read as topic, document, grade and iteration."],
    formats.PRELS: ["These are sampled judgments (prels); their probabilities are not used."],
    formats.STRATA: ["The strata count only for estimates, such as xinfAP."],
}


def with_grades(frame: pl.DataFrame, grade_map: dict[str, int], findings: Findings) -> pl.DataFrame:
    """Turns the file's grades into whole numbers. Those that the map leaves out are unchanged."""
    spellings = frame["grade"].unique()
    keys = _key(spellings)
    mapped = dict(
        zip(_key(pl.Series(list(grade_map), dtype=pl.String)), grade_map.values(), strict=True)
    )
    # Beside other words ("partly", "highly relevant"), "relevant" has no obvious grade.
    if keys.is_in([*WORDS]).all():
        mapped = WORDS | mapped
    meant = keys.replace_strict(
        mapped, default=keys.cast(pl.Int32, strict=False), return_dtype=pl.Int32
    )
    grades = frame["grade"].replace_strict(spellings, meant, return_dtype=pl.Int32)
    unknown = spellings.filter(meant.is_null()).sort().head(4)
    example = ",".join(f"{spelling[:30]}=N" for spelling in unknown)
    frame = findings.add(
        frame,
        grades.is_null(),
        lambda row: f"The grade {quoted(row['grade'])} is not a whole number.",
        message("Correct it, or say which number each stands for with {--grades=}.", example),
    )
    return frame.with_columns(grades.drop_nulls())


def _key(spellings: pl.Series) -> pl.Series:
    """One spelling for each grade: 2 for "2.0", "+2", "02" and NTCIR's "L2"."""
    text = spellings.str.to_lowercase().str.replace("\N{MINUS SIGN}", "-")
    # "1,000" could be a thousand, and is left alone.
    whole = r"^(?:\+|l|(-))?0*([0-9]+)(?:\.0*|,00?)?(?:e\+?0+)?$"
    return text.str.replace(whole, "${1}${2}")


@dataclass(frozen=True)
class QrelsTable:
    # topic, document, grade and line (0 in nested JSON), in the file's order; each pair once.
    frame: pl.DataFrame
    format: str
    notes: list[str] = field(default_factory=list)
    # The role that each of the file's columns was given.
    columns: tuple[str, ...] = ()
    # Of sampled qrels, the stratum of each row of `frame`.
    strata: pl.Series | None = None


def read_qrels(
    file: InputFile, options: ReadOptions = DEFAULTS, sampled: bool = False
) -> QrelsTable:
    """`sampled` says that the caller wants strata, which settles what five columns mean."""
    table, format = _open(file, options)
    copies = 0

    def check(cells: pl.DataFrame) -> pl.DataFrame:
        nonlocal copies
        distinct = without_copies(cells)
        copies += cells.height - distinct.height
        # The latest rows show cheaply that a file has gone wrong, and all of them show where.
        try:
            _judgments(table, format, distinct.tail(LATEST_ROWS), options, sampled)
        except InputError:
            _judgments(table, format, distinct, options, sampled)
        return distinct

    frames = filled_down(table, table.cells(limits.ROWS))
    if format:
        frames = (frame.select("line", *table.names.values(), "extra") for frame in frames)
    cells = concat_checked(frames, check)
    found = None if cells.is_empty() else _judgments(table, format, cells, options, sampled, copies)
    if found is None or found.frame.is_empty():
        raise file.refusal("The file holds no judgments.", "Check that it is the right file.")
    return found


def _judgments(
    table: InputTable,
    format: PairFormat | None,
    frame: pl.DataFrame,
    options: ReadOptions,
    sampled: bool,
    copies: int = 0,
) -> QrelsTable:
    """Of the rows read so far. `copies` counts the repeated lines that were left out of them."""
    file, table = table.file, replace(table, notes=[*table.notes])
    if format is None:
        table, format, frame = _recognised(table, frame, sampled)
    findings = Findings(file)
    if table.header and "grade" in frame and table.grid.separator != " ":
        frame = _without_unjudged(table, frame)
    needed = ["topic" if "topic" in frame else "query"]
    needed += ["document" if "document" in frame else "url", "grade"]
    frame = check_filled(table, table.check_width(frame, findings), needed, findings)
    frame = check_id_lengths(with_ids(table, frame, findings), findings)
    if "grade" in frame:
        grade_map = (CRANFIELD_GRADES if format is formats.CRANFIELD else {}) | options.grade_map
        frame = with_grades(frame, grade_map, findings)
    else:
        frame = frame.with_columns(grade=pl.lit(1, pl.Int32))
        table.notes.append("The file has no grades, so every pair in it is relevant, with grade 1.")
    if frame.height > 1 and format is formats.CACM and frame["document"].is_in(["0", "Q0"]).all():
        raise file.refusal("The second column holds no documents.", "Check the format and columns.")
    frame = _each_pair_once(table, frame, format, findings, copies)
    findings.refuse()
    notes = [*([] if sampled and format is formats.STRATA else NOTES.get(format, [])), *table.notes]
    strata = frame.get_column("stratum", default=None)
    return QrelsTable(
        frame.select(*PAIR, "grade", "line"), format.name, notes, table.columns, strata
    )


def _open(file: InputFile, options: ReadOptions) -> tuple[InputTable, PairFormat | None]:
    """With no format, if only the rows can tell it."""
    format = chosen_format(file, options, FORMATS)
    found = open_pairs(file, options, ROLES, format)
    if isinstance(found, InputTable):
        return found, format or _headed_format(found, options)
    if found.nested:
        return InputTable(
            file, found, formats.THREE_COLUMNS[: len(found.head[0].cells)]
        ), formats.JSON
    return InputTable(file, found, (SKIP,) * found.width), None


def _recognised(
    table: InputTable, cells: pl.DataFrame, sampled: bool
) -> tuple[InputTable, PairFormat, pl.DataFrame]:
    file, grid = table.file, table.grid
    regular = cells.filter(pl.col("extra").is_null()).drop("extra").drop_nulls()
    if regular.is_empty():
        fix = message("Name the columns with {--columns}, as in topic,-,document,grade.")
        raise file.refusal("Every row has an empty cell.", fix, grid.rows[0].line)
    format = formats.recognise(file, regular, grid.width, sampled)
    table = InputTable(file, grid, format.columns + (SKIP,) * (grid.width - len(format.columns)))
    return table, format, cells.rename(table.names)


def _headed_format(table: InputTable, options: ReadOptions) -> PairFormat:
    if table.header is None or (options.columns and "=" not in options.columns[0]):
        return formats.TABLE
    titles = [plain(cell) for cell in table.header.cells]
    line = table.header.line or None
    if "grade" not in table.columns:
        if table.others and "grade=" not in options.columns:
            others = list(table.others.values())
            raise table.file.refusal(
                f"No column is headed grade or relevance; the others are {', '.join(others[:12])}.",
                message(
                    "Name the one, as in {--columns=}, or {pass --form} cacm if every row is "
                    "relevant.",
                    f"grade={others[-1]}",
                ),
                line,
            )
    elif (
        titles[table.columns.index("grade")] == "score" and "rank" in titles and not options.columns
    ):
        fix = message(
            "This looks like a run. If its scores are grades, {pass --columns} grade=score."
        )
        raise table.file.refusal("The table has ranks and scores, and no grades.", fix, line)
    return formats.BEIR if titles == ["queryid", "corpusid", "score"] else formats.TABLE


def _without_unjudged(table: InputTable, frame: pl.DataFrame) -> pl.DataFrame:
    ids = [role for role in ("topic", "query", "document", "url") if role in frame]
    unjudged = pl.col("grade").is_null() & pl.all_horizontal(pl.col(ids).is_not_null())
    lines = frame.filter(unjudged)["line"]
    if lines.len():
        table.notes.append(
            f"Rows without a grade were left out as unjudged: {lines.len():,}, the first on line "
            f"{lines[0]}."
        )
    return frame.filter(~unjudged)


def _each_pair_once(
    table: InputTable, frame: pl.DataFrame, format: PairFormat, findings: Findings, copies: int
) -> pl.DataFrame:
    repeats = repeated(frame, PAIR)
    if repeats.is_empty() and not copies:
        return frame
    grade = pl.col("grade")
    if format is formats.SUBTOPICS:
        note, grade = "Each pair has its highest grade over the subtopics.", grade.max()
    elif format is formats.ROUNDS and "iteration" in frame:
        rounds = pl.col("iteration").cast(pl.Float64, strict=False)
        note = "Each pair has the grade of its latest round."
        grade = grade.sort_by(rounds, maintain_order=True).last()
    else:
        _check_agreement(repeats, findings)
        note, grade = "Each repeated pair has one grade, and counts once.", grade.first()
    once = frame.with_columns(grade.over(PAIR)).unique(PAIR, keep="first", maintain_order=True)
    table.notes.append(f"{note} Lines merged: {copies + frame.height - once.height:,}.")
    return once


def _check_agreement(repeats: pl.DataFrame, findings: Findings) -> None:
    fix = "Keep one of the two. Different assessors' grades belong in a file each."
    if "iteration" in repeats and repeated(repeats, [*PAIR, "iteration"]).height < repeats.height:
        fix = message(
            "If the lines are for subtopics, {pass --form} subtopics to keep the highest "
            "grade; if for rounds, {--form} rounds to keep the latest."
        )
    findings.add(
        repeats.with_columns(pl.col("line", "grade").first().over(PAIR).name.prefix("first_")),
        pl.col("grade") != pl.col("first_grade"),
        lambda row: (
            f"Document {quoted(row['document'])} has grade {row['grade']} in topic "
            f"{quoted(row['topic'])}, but {row['first_grade']} "
            + (f"on line {row['first_line']}." if row["first_line"] else "before.")
        ),
        fix,
    )
