"""What runs and qrels share: rows that each name a topic and a document."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
import polars as pl

from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.grids.detect import likeliest_grid, open_grids
from poolhouse_core.formats.grids.grid import Grid
from poolhouse_core.formats.headers import SKIP, ColumnRole, PairFormat, unknown_header
from poolhouse_core.formats.json_layouts import layout_for
from poolhouse_core.formats.limits import ID_BYTES, ID_TOO_LONG, SHORTEN_ID
from poolhouse_core.formats.options import ReadOptions
from poolhouse_core.formats.problems import Findings, quoted
from poolhouse_core.formats.tables import InputTable, find_table, in_order, no_header

PAIR = ["topic", "document"]
NEEDS = (("topic", "query"), ("document", "url"))
# How a spreadsheet saves a long numeric id, after dropping its last digits.
ROUNDED_ID = r"^[0-9][.,][0-9]+[eE]\+[0-9]{2}$"

# In memory. A file of ordinary size ends before this.
FIRST_BYTES = 2**24
CELL_BYTES = 16


def chosen_format(
    file: InputFile, options: ReadOptions, formats: Sequence[PairFormat]
) -> PairFormat | None:
    if not options.form:
        return None
    for format in formats:
        if format.name == options.form.lower():
            return format
    names = ", ".join(format.name for format in formats)
    raise file.refusal(f"There is no format called {options.form!r} here.", f"Choose from {names}.")


def open_pairs(
    what: str,
    file: InputFile,
    options: ReadOptions,
    roles: Sequence[ColumnRole],
    format: PairFormat | None,
) -> InputTable | Grid:
    """A table if the header or the user gives the columns; else a grid, to be recognised."""
    layout = layout_for(what, file, options)
    grids = [layout.grid(file, options.encoding)] if layout else open_grids(file, options)
    if table := find_table(file, grids, options, roles, NEEDS):
        return table
    grid = likeliest_grid(file, grids)
    if format and format.columns:
        return in_order(file, grid, format.columns)
    if unknown_header(grid) or (format and not grid.nested):
        raise no_header(file, grid, NEEDS)
    return grid


def check_filled(
    table: InputTable, frame: pl.DataFrame, roles: Sequence[str], findings: Findings
) -> pl.DataFrame:
    names = " ".join(table.columns).replace(f"topic {SKIP} document", "topic Q0 document")
    for role in roles:
        if role in frame and frame[role].null_count():
            cause, fix = f"The {role} is missing.", "Fill it in, or remove the row."
            if table.grid.separator == " ":
                cause = f"The line has fewer than {len(table.columns)} columns."
                fix = f"Each line needs: {names}."
            frame = findings.add(frame, frame[role].is_null(), cause, fix)
    return frame


def split_unanswered(table: InputTable, frame: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The rows that name a document, and with their topic ids those that hold only a query."""
    if not table.header or table.grid.separator == " ":
        return frame, pl.DataFrame()
    rest = [role for role in ("document", "url", "rank", "score", "grade") if role in frame]
    is_alone = pl.col("topic" if "topic" in frame else "query").is_not_null()
    is_alone &= pl.all_horizontal(pl.col(rest).is_null())
    alone = _with_topics(frame.filter(is_alone))
    return frame.filter(~is_alone), alone.select(pl.col("^(run|topic|query|need)$"))


def _with_topics(frame: pl.DataFrame) -> pl.DataFrame:
    if "topic" not in frame:
        return frame.with_columns(topic=topic_id(pl.col("query")))
    if "url" in frame and "query" not in frame:
        return frame.with_columns(query="topic", topic=topic_id(pl.col("topic")))
    return frame


def with_ids(table: InputTable, frame: pl.DataFrame, findings: Findings) -> pl.DataFrame:
    """Where a query or a URL stands for an id, the same one always gives the same id."""
    frame = _with_topics(frame)
    if "document" not in frame:
        frame = frame.with_columns(document=pl.col("url").str.replace_all(r"\s", "%20"))
    if table.grid.separator == " ":
        return frame
    for role in PAIR:
        frame = _check_ids(frame, role, findings)
    return findings.add(
        frame,
        frame["topic"].str.starts_with("#"),
        lambda row: f"The topic id {quoted(row['topic'])} starts with #.",
        "In qrels that marks a comment: remove it, in every file.",
    )


def check_id_lengths(frame: pl.DataFrame, findings: Findings) -> pl.DataFrame:
    for role in PAIR:
        if frame[role].str.len_bytes().to_numpy().max(initial=0) > ID_BYTES:
            frame = _refuse_long(frame, role, findings)
    return frame


def _refuse_long(frame: pl.DataFrame, role: str, findings: Findings) -> pl.DataFrame:
    return findings.add(
        frame,
        frame[role].str.len_bytes() > ID_BYTES,
        lambda row: f"The {role} id {quoted(row[role])} {ID_TOO_LONG}",
        SHORTEN_ID,
    )


def tidy(name: pl.Expr) -> pl.Expr:
    """Names that look the same on a screen become the same."""
    return name.str.normalize("NFC").str.replace_all(r"[\s\p{Cc}]+", " ").str.strip_chars()


def topic_id(query: pl.Expr) -> pl.Expr:
    # A line of qrels that starts with # is a comment.
    return tidy(query).str.replace_all(" ", "_").str.replace("^#", "%23")


def _check_ids(frame: pl.DataFrame, role: str, findings: Findings) -> pl.DataFrame:
    frame = findings.add(
        frame,
        pl.col(role).str.contains(r"[\s\p{Cc}--[ ]]|^$"),
        lambda row: (
            f"The {role} id {quoted(row[role])} has a control character or an unusual space."
        ),
        "Remove it or write a plain space for it, in every file.",
    )
    return findings.add(
        frame,
        pl.col(role).str.contains(ROUNDED_ID),
        lambda row: f"The {role} id {quoted(row[role])} was rounded by a spreadsheet.",
        "Use the original file, or format the column as text before filling it.",
    )


def repeated_hashes(frame: pl.DataFrame) -> np.ndarray:
    """Sorted hashes show cheaply that no row is repeated."""
    hashes = frame.hash_rows().to_numpy(writable=True)
    hashes.sort()
    twice: np.ndarray = hashes[1:][hashes[1:] == hashes[:-1]]
    return twice


def repeated(frame: pl.DataFrame, key: Sequence[str]) -> pl.DataFrame:
    """The rows whose key another row has too."""
    twice = repeated_hashes(frame.select(key))
    if not len(twice):
        return frame.clear()
    hashes = frame.select(key).hash_rows().to_numpy()
    candidates = frame.filter(np.isin(hashes, np.unique(twice)))
    return candidates.filter(pl.struct(key).is_duplicated())


def counts_upwards(frame: pl.DataFrame, column: str) -> bool:
    """Whether the column runs 0, 1, 2... or 1, 2, 3... down the rows of every topic."""
    start = (pl.col(column) - pl.int_range(pl.len()).over("topic")).unique()
    return frame.select(start).to_series().to_list() in ([0], [1])


def concat_checked(
    frames: Iterable[pl.DataFrame], check: Callable[[pl.DataFrame], pl.DataFrame]
) -> pl.DataFrame:
    """Whenever the rows held have doubled, `check` refuses them or gives those to keep.

    So a file never takes much more memory than its valid part needs. The caller checks the whole.
    """
    held: list[pl.DataFrame] = []
    size, checkpoint = 0, FIRST_BYTES
    for frame in frames:
        if not frame.height:
            continue
        size += _size(frame)
        if held and size > checkpoint:
            held = [check(pl.concat(held))]
            size = _size(held[0]) + _size(frame)
            checkpoint = max(FIRST_BYTES, size + _size(held[0]))
        held.append(frame)
    return pl.concat(held) if held else pl.DataFrame()


def without_copies(rows: pl.DataFrame) -> pl.DataFrame:
    """For a table in which a line may be repeated any number of times."""
    cells = rows.drop("line")
    if not len(repeated_hashes(cells)):
        return rows
    return rows.unique(cells.columns, keep="first", maintain_order=True)


def _size(frame: pl.DataFrame) -> int:
    return int(frame.estimated_size()) + CELL_BYTES * frame.width * frame.height
