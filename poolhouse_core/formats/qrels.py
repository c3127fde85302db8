"""Reading qrels, in every format."""

from dataclasses import dataclass, field, replace

import polars as pl

from poolhouse_core.formats import limits, quepid
from poolhouse_core.formats import qrels_formats as formats
from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.grades import with_grades
from poolhouse_core.formats.headers import SKIP, PairFormat, plain
from poolhouse_core.formats.json_layouts import object_in
from poolhouse_core.formats.options import DEFAULTS, ReadOptions
from poolhouse_core.formats.pairs import (
    PAIR,
    check_filled,
    check_id_lengths,
    chosen_format,
    concat_checked,
    open_pairs,
    repeated,
    split_unanswered,
    tidy,
    with_ids,
    without_copies,
)
from poolhouse_core.formats.problems import Findings, InputError, quoted
from poolhouse_core.formats.qrels_formats import FORMATS, ROLES
from poolhouse_core.formats.records import DocumentRecord, TopicRecord
from poolhouse_core.formats.tables import InputTable
from poolhouse_core.formats.web_results import documents_of, filled_down, topics_of
from poolhouse_core.refusal import message
from poolhouse_core.report import counted, some_of

CRANFIELD_GRADES = {"1": 4, "2": 3, "3": 2, "4": 1, "-1": 0}

LATEST_ROWS = 1000
UNNAMED_JUDGE = "Anonymous"
NOTES = {
    formats.CRANFIELD: [
        "Cranfield's grades were reversed: its 1, the best, is now 4, its 4 is 1, and its -1 is 0.",
        "Cranfield's topic numbers are positions in cran.qry (1 to 225), not its .I numbers.",
    ],
    formats.IR_DATASETS: ["The columns were read as topic, document, grade and iteration."],
    formats.PRELS: ["These are sampled judgments (prels); their probabilities are not used."],
    formats.STRATA: ["The strata count only for estimates, such as xinfAP."],
}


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
    # Where the file has judges or explanations: the columns of `frame`, `judge` and `note`, with a
    # row for each judge of a pair. A null grade is "cannot judge", and a null judge is no one.
    judgments: pl.DataFrame | None = None
    # What a search team's file holds besides: queries, documents, and the grades' names.
    topics: list[TopicRecord] = field(default_factory=list)
    documents: list[DocumentRecord] = field(default_factory=list)
    grade_names: dict[int, str] = field(default_factory=dict)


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
    if judges := quepid.judge_columns(table):
        table.notes.append(f"Each of these columns is a judge: {some_of([*judges.values()])}.")
    if format:
        frames = (_named_cells(table, frame) for frame in frames)
    cells = concat_checked(frames, check)
    found = None if cells.is_empty() else _judgments(table, format, cells, options, sampled, copies)
    if found is None or (found.frame.is_empty() and not found.topics):
        raise file.refusal("The file holds no judgments.", "Check that it is the right file.")
    return found


def _named_cells(table: InputTable, frame: pl.DataFrame) -> pl.DataFrame:
    judges = quepid.judge_columns(table)
    frame = quepid.normalized(table, frame, is_book=bool(judges))
    frame = frame.drop(c for c in frame.columns if c.isdecimal() and c not in judges)
    return quepid.one_row_per_judge(frame, judges) if judges else frame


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
    is_headed = bool(table.header) and table.grid.separator != " "
    frame, unanswered = split_unanswered(table, table.check_width(frame, findings))
    needed = ["topic" if "topic" in frame else "query"]
    needed += ["document" if "document" in frame else "url", *["grade"] * (not is_headed)]
    frame = check_filled(table, frame, needed, findings)
    listed = frame = check_id_lengths(with_ids(table, frame, findings), findings)
    if "grade" in frame:
        frame = _without_unjudged(table, frame)
        if format is formats.CRANFIELD:
            options = replace(options, grade_map=CRANFIELD_GRADES | options.grade_map)
        frame = with_grades(frame, options, findings, table.notes)
    else:
        frame = frame.with_columns(grade=pl.lit(1, pl.Int32))
        table.notes.append("The file has no grades, so every pair in it is relevant, with grade 1.")
    if frame.height > 1 and format is formats.CACM and frame["document"].is_in(["0", "Q0"]).all():
        raise file.refusal("The second column holds no documents.", "Check the format and columns.")
    has_judges = "judge" in frame and listed["judge"].count() > 0
    frame = _with_judges(frame, has_judges)
    frame = _each_pair_once(table, frame, format, findings, copies)
    findings.refuse()
    judgments = None
    if has_judges or "note" in frame:
        judgments = _by_judge(frame, _with_judges(listed, has_judges))
    if has_judges:
        frame = _medians(table, frame)
    notes = [*([] if sampled and format is formats.STRATA else NOTES.get(format, [])), *table.notes]
    return QrelsTable(
        frame.select(*PAIR, "grade", "line"),
        format.name,
        notes,
        table.columns,
        strata=frame.get_column("stratum", default=None),
        judgments=judgments,
        topics=topics_of(pl.concat([listed, unanswered], how="diagonal")),
        documents=list(documents_of(listed).values()) if "fields" in listed else [],
        grade_names=_grade_names(listed),
    )


def _with_judges(frame: pl.DataFrame, has_judges: bool) -> pl.DataFrame:
    if not has_judges:
        return frame.drop("judge", strict=False)
    return frame.with_columns(tidy(pl.col("judge")).fill_null(UNNAMED_JUDGE))


def _by_judge(graded: pl.DataFrame, listed: pl.DataFrame) -> pl.DataFrame:
    parts = [graded, pl.DataFrame(schema={"judge": pl.String, "note": pl.String})]
    if "unrateable" in listed:
        is_unrateable = pl.col("unrateable").str.to_lowercase().is_in(["true", "yes", "1"])
        parts.append(listed.filter(is_unrateable, pl.col("grade").is_null()).drop("grade"))
    rows = pl.concat(parts, how="diagonal").unique(
        [*PAIR, "judge"], keep="first", maintain_order=True
    )
    return rows.select(*PAIR, "grade", "line", "judge", pl.col("note").fill_null(""))


def _medians(table: InputTable, frame: pl.DataFrame) -> pl.DataFrame:
    # A negative grade is not an opinion, and yields to any other.
    given = pl.col("grade").filter(pl.col("grade") >= 0).quantile(0.5, "lower").cast(pl.Int32)
    once = frame.with_columns(grade=pl.coalesce(given.over(PAIR), "grade"))
    once = once.unique(PAIR, keep="first", maintain_order=True)
    if once.height < frame.height:
        judges = counted(frame["judge"].n_unique(), "assessor")
        table.notes.append(f"It has {judges}. A pair's grade is their median, the lower on a tie.")
    return once


def _grade_names(frame: pl.DataFrame) -> dict[int, str]:
    labels = object_in(frame["labels"][0]) if "labels" in frame and frame.height else {}
    return {
        int(k): str(name) for k, name in labels.items() if k.isdecimal() and len(k) < 9 and name
    }


def _open(file: InputFile, options: ReadOptions) -> tuple[InputTable, PairFormat | None]:
    """With no format, if only the rows can tell it."""
    format = chosen_format(file, options, FORMATS)
    found = open_pairs("qrels", file, options, ROLES, format)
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
        if table.others and not quepid.judge_columns(table) and "grade=" not in options.columns:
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
    unjudged = pl.col("grade").is_null()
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
    key = [*PAIR, "judge"] if "judge" in frame else PAIR
    repeats = repeated(frame, key)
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
        _check_agreement(repeats, key, findings)
        note, grade = "Each repeated pair has one grade, and counts once.", grade.first()
    once = frame.with_columns(grade.over(key)).unique(key, keep="first", maintain_order=True)
    table.notes.append(f"{note} Lines merged: {copies + frame.height - once.height:,}.")
    return once


def _check_agreement(repeats: pl.DataFrame, key: list[str], findings: Findings) -> None:
    fix = "Keep one of the two. For different assessors' grades, add a column headed judge."
    if "iteration" in repeats and repeated(repeats, [*PAIR, "iteration"]).height < repeats.height:
        fix = message(
            "If the lines are for subtopics, {pass --form} subtopics to keep the highest "
            "grade; if for rounds, {--form} rounds to keep the latest."
        )
    findings.add(
        repeats.with_columns(pl.col("line", "grade").first().over(key).name.prefix("first_")),
        pl.col("grade") != pl.col("first_grade"),
        lambda row: (
            f"Document {quoted(row['document'])} has grade {row['grade']} in topic "
            f"{quoted(row['topic'])}, but {row['first_grade']} "
            + (f"on line {row['first_line']}." if row["first_line"] else "before.")
        ),
        fix,
    )
