"""The formats that runs come in, and how to tell which one a file has."""

import re
from dataclasses import replace

import polars as pl

from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.grids.grid import Grid
from poolhouse_core.formats.headers import (
    DOCUMENT,
    FIELDS,
    QUERY,
    SKIP,
    TOPIC,
    URL,
    ColumnRole,
    PairFormat,
    plain,
)
from poolhouse_core.formats.options import ReadOptions
from poolhouse_core.formats.pairs import chosen_format, open_pairs
from poolhouse_core.formats.qrels_formats import GRADE
from poolhouse_core.formats.quepid import with_own_roles
from poolhouse_core.formats.tables import InputTable
from poolhouse_core.refusal import message

TREC = PairFormat(
    "trec",
    "TREC: topic Q0 document rank score tag",
    ("topic", SKIP, "document", "rank", "score", "tag"),
)
MSMARCO = PairFormat("msmarco", "MS MARCO: topic document rank", ("topic", "document", "rank"))
SCORES = PairFormat("scores", "Scores: topic document score", ("topic", "document", "score"))
COLBERT = PairFormat(
    "colbert", "ColBERT: topic document rank score", ("topic", "document", "rank", "score")
)
JSON = PairFormat("json", "JSON: {topic: {document: score}}")
TABLE = PairFormat("table", "A table with a header")
LIST = PairFormat("list", "A list in order, best first: topic document", ("topic", "document"))
SET = PairFormat("set", "An unranked set: topic document", ("topic", "document"))
FORMATS = (TREC, MSMARCO, SCORES, COLBERT, JSON, TABLE, LIST, SET)

ROLES = (
    TOPIC,
    DOCUMENT,
    ColumnRole(
        "rank", "Rank (lowest is best)", ("rank ranking position pos resultrank", "docposition")
    ),
    ColumnRole("score", "Score (highest is best)", ("score", "sim similarity rsv relevancescore")),
    ColumnRole(
        "run",
        "Run or search engine",
        ("run runname engine searchengine system", "model retriever"),
    ),
    ColumnRole("tag", "Run tag", ("tag runtag runid",)),
    QUERY,
    URL,
    ColumnRole("title", "Title", ("title pagetitle resulttitle",)),
    ColumnRole("snippet", "Snippet", ("snippet", "description", "summary", "abstract")),
    FIELDS,
    ColumnRole("parent", "The document that a passage is from", ("",)),
)
# Stored runs may have these columns without meaning them, so a new run's options name them.
LATER_ROLES = (
    ColumnRole("run", "", ("snapshotname",)),
    ColumnRole(
        "parent", "", ("parentid parentdocid parentdocumentid", "parent parentdoc parentdocument")
    ),
)

# Not among the role's own headers, since a "provider" may as well be each result's publisher.
RUN_HEADERS = (
    "provider searchprovider service searchservice enginename systemname modelname "
    "ranker method algorithm backend variant"
)
MOST_RUNS = 100

NUMBER = re.compile(r"[-+]?[0-9.,]+([eE][-+]?[0-9]+)?")


def open_run(file: InputFile, options: ReadOptions) -> tuple[InputTable, PairFormat]:
    format = chosen_format(file, options, FORMATS)
    found = open_pairs("runs", file, options, ROLES, format)
    if isinstance(found, Grid):
        format = _recognise(file, found)
        table = InputTable(file, found, format.columns or SCORES.columns)
        if format is TREC:
            _refuse_swapped(table)
        return table, format
    found = found if options.form else with_own_roles(found, options)
    if format in (LIST, SET) and not found.header and not options.columns and found.grid.width > 2:
        # A Boolean run is often written as a TREC run, with ranks and scores that mean nothing.
        columns = _recognise(file, found.grid).columns or SCORES.columns
        return InputTable(file, found.grid, columns), format
    is_triple = len(found.columns) == 3 and found.columns[:2] == ("topic", "document")
    if format and format in (MSMARCO, SCORES) and is_triple and not options.columns:
        # The format says what the third column is, whatever its header says.
        return replace(found, columns=format.columns), format
    if format is TREC and not found.header and not options.columns:
        return InputTable(file, found.grid, TREC.columns), TREC
    if format not in (LIST, SET) and not {"rank", "score"} & set(found.columns):
        _refuse_unnamed_numbers(found, options)
        _refuse_grades(found, options)
        return found, SET
    return found, format or TABLE


def _recognise(file: InputFile, grid: Grid) -> PairFormat:
    if grid.nested:
        return JSON if len(grid.head[0].cells) == 3 else LIST
    rows = [row for row in grid.rows if row.width == grid.width]
    line = rows[0].line
    if grid.width >= 6 or any(row.width == 6 and row.cells[1] == "Q0" for row in grid.rows):
        return TREC
    if grid.width == 3:
        return MSMARCO
    if grid.width == 2:
        fix = message(
            "{Pass --form} list if the best document is first, or {--form} set if unranked."
        )
        raise file.refusal("The lines have neither a rank nor a score.", fix, line)
    has_q0 = grid.width > 1 and all(row.cells[1] in ("Q0", "0") for row in rows)
    if grid.width == 4 and not has_q0 and len({row.cells[3] for row in rows}) > 1:
        return COLBERT
    cause = f"The line has {grid.width} column{'s' * (grid.width != 1)}, where a TREC run has 6: "
    example = {4: "topic,-,document,score", 5: "topic,-,document,rank,score"}
    fix = "Check that it is a run."
    if grid.width in example:
        fix = message(
            "If it is a run, name its columns, as in {--columns} {}.", example[grid.width]
        )
    if grid.width == 4:
        fix = message("These may be qrels. {}", fix)
    raise file.refusal(cause + "topic Q0 document rank score tag.", fix, line)


def _refuse_swapped(table: InputTable) -> None:
    scores, ranks = table.sample("score")[:5], table.sample("rank")[:5]
    counting = "".join(f"{score} " for score in scores)
    if (
        len(scores) > 2
        and any(count.startswith(counting) for count in ("0 1 2 3 4 ", "1 2 3 4 5 "))
        and any(re.fullmatch(r"-?\d*\.\d*[1-9]\d*", rank) for rank in ranks)
    ):
        raise table.file.refusal(
            "The rank and the score seem to have changed places.",
            message(
                "If so, {pass --columns} topic,-,document,score,rank,tag; if not, {--form} trec."
            ),
            table.rows[0].line,
        )


def _refuse_unnamed_numbers(table: InputTable, options: ReadOptions) -> None:
    """A score under a header that we do not know must not turn a ranking into a set."""
    if options.columns and "=" not in options.columns[0]:
        return
    for column, title in table.others.items():
        sample = table.sample(column)
        if len(set(sample)) > 1 and all(map(NUMBER.fullmatch, sample)):
            raise table.file.refusal(
                f"No column is headed rank or score, but {title!r} holds numbers.",
                message(
                    "{Pass --columns=} (highest is best) or {--columns=} (lowest is best), or "
                    "{--form} set if the documents are in no order.",
                    f"score={title}",
                    f"rank={title}",
                ),
                table.header.line or None if table.header else None,
            )


def _refuse_grades(table: InputTable, options: ReadOptions) -> None:
    """Read as a set, a table of judgments would retrieve its rows marked "no" too."""
    titles = list(table.others.values())
    if not options.columns and (places := GRADE.places([plain(title) for title in titles])):
        raise table.file.refusal(
            f"There is no rank or score, and {titles[places[0]]!r} looks like a column of grades.",
            message(
                "Import the file as qrels, or {pass --form} set if every row is a retrieved "
                "document."
            ),
            table.header.line or None if table.header else None,
        )


def possible_run_columns(table: InputTable) -> list[str]:
    """The unused columns, but for those that change from row to row, as a text or an id does."""
    samples = {column: table.sample(column) for column in table.others}
    return [column for column, cells in samples.items() if len(set(cells)) <= 10 + len(cells) // 2]


def find_run_column(table: InputTable, frame: pl.DataFrame) -> tuple[str, bool] | None:
    """Its header, and whether both the header and the rows suggest that it names runs."""
    for column in (column for column in table.others if column in frame):
        # People write an engine once, above its results.
        rows = frame.with_columns(pl.col(column).forward_fill())
        if not 1 < (values := rows[column].drop_nulls().n_unique()) <= MOST_RUNS:
            continue
        title = table.others[column]
        by_header = plain(title) in RUN_HEADERS.split()
        by_rows = 4 * _clashes(rows, ["topic", column]) < _clashes(rows, ["topic"])
        # Any column with a value for each document would end the clashes too.
        if by_header or (by_rows and 2 * values <= rows["document"].n_unique()):
            return title, by_header and by_rows
    return None


def _clashes(frame: pl.DataFrame, key: list[str]) -> int:
    """The rows that do not fit one ranking for each key."""
    clash = ~pl.struct(*key, "document").is_first_distinct()
    if "rank" in frame:
        clash |= ~pl.struct(*key, "rank").is_first_distinct()
    if "score" in frame:
        clash |= pl.col("score").diff().over(key) > 0
    return int(frame.select(clash.sum()).item())
