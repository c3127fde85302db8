"""Reading runs, in every format."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import polars as pl

from poolhouse_core.formats import limits, quepid
from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.headers import PairFormat, plain
from poolhouse_core.formats.numbers import with_numbers
from poolhouse_core.formats.options import DEFAULTS, ReadOptions
from poolhouse_core.formats.pairs import (
    PAIR,
    check_filled,
    check_id_lengths,
    concat_checked,
    counts_upwards,
    repeated,
    split_unanswered,
    tidy,
    with_ids,
)
from poolhouse_core.formats.problems import Findings, quoted
from poolhouse_core.formats.records import DocumentRecord, TopicRecord
from poolhouse_core.formats.run_formats import (
    COLBERT,
    LATER_ROLES,
    LIST,
    MSMARCO,
    SET,
    TREC,
    find_run_column,
    open_run,
    possible_run_columns,
)
from poolhouse_core.formats.tables import InputTable
from poolhouse_core.formats.web_results import (
    documents_of,
    filled_down,
    has_web_results,
    lookalike_notes,
    topics_of,
)
from poolhouse_core.ids.passages import best_passages, parent_of
from poolhouse_core.refusal import message
from poolhouse_core.report import counted, some_of

SHIFTED = "Check that the columns are in order and that no id has a space in it."


def read_lines(
    table: InputTable,
    options: ReadOptions,
    findings: Findings,
    tags: dict[str, None],
    unanswered: list[pl.DataFrame],
    is_new: bool,
) -> Iterator[pl.DataFrame]:
    """The valid rows, up to the first block that has others. It adds to `tags` and `unanswered`."""
    is_spaced = table.grid.separator == " "
    is_trec = table.columns == TREC.columns and is_spaced and not table.header
    order = next((role for role in ("score", "rank") if role in table.columns), None)
    kept = ["line", "topic", "document", "score", "run", "parent"]
    kept += ["rank"] * (options.keep_ranks or order == "rank" or "tag" not in table.columns)
    # Beside a topic id, a retrieval program's query may be one that it has rewritten.
    kept += ["query"] * (has_web_results(table) or "topic" not in table.columns)
    kept += ["url", "title", "snippet", "fields"] * has_web_results(table)
    is_run_named = any(
        "=" not in part or part.lower().startswith("run") for part in options.columns
    )
    if is_new and not (is_run_named or options.split_by_tag or "run" in table.columns):
        kept += possible_run_columns(table)
    needed = ["run", "topic" if "topic" in table.columns else "query"]
    needed += ["document" if "document" in table.columns else "url", order or "line"]
    needed += ["tag"] * (is_trec or options.split_by_tag)
    for frame in filled_down(table, table.cells(limits.ROWS)):
        frame = _check_extras(frame, findings) if is_trec else table.check_width(frame, findings)
        frame, alone = split_unanswered(table, quepid.normalized(table, frame))
        unanswered += [alone] * bool(alone.height)
        frame = with_ids(table, check_filled(table, frame, needed, findings), findings)
        if is_new:
            frame = check_id_lengths(frame, findings)
        if order:
            frame = with_numbers(frame, order, findings, SHIFTED if is_spaced else "Correct it.")
        if "rank" in kept and order == "score" and "rank" in frame:
            frame = frame.with_columns(frame["rank"].cast(pl.Float64, strict=False))
        if "run" in frame:
            frame = frame.with_columns(tidy(pl.col("run")))
        if "tag" in frame and frame.height:
            tags |= dict.fromkeys(_distinct(frame["tag"]))
            if options.split_by_tag and "run" not in frame:
                frame = frame.rename({"tag": "run"})
        yield pl.DataFrame([frame[name] for name in kept if name in frame])
        if findings.count:
            return


def _distinct(tags: pl.Series) -> list[str]:
    if not tags.null_count() and (tags == tags[0]).all():
        return [tags[0]]
    return tags.drop_nulls().unique(maintain_order=True).to_list()


def _check_extras(frame: pl.DataFrame, findings: Findings) -> pl.DataFrame:
    """Anything may follow the tag, unless it shows that the columns are shifted."""
    if frame["extra"].null_count() == frame.height:
        return frame
    frame = findings.add(
        frame,
        pl.col("extra") == "Q0",
        "Two lines have run together.",
        "Put a line break between them.",
    )
    tag, rank = (
        pl.col(role).str.replace(",", ".").cast(pl.Float64, strict=False)
        for role in ("tag", "rank")
    )
    varies = pl.col("tag").n_unique() > 1
    return findings.add(
        frame,
        pl.col("extra").is_not_null() & tag.is_not_null() & (rank.is_null() | varies),
        lambda row: (
            "The line has more than 6 columns and a number for a tag, so the id "
            f"{quoted(row['document'] + ' ' + row['rank'])} seems to have a space in it."
        ),
        message("Write ␣ for the space, or name every column with {--columns}."),
    )


@dataclass(frozen=True)
class RunTable:
    # topic, document and score in the file's order. `keep_ranks` adds line, and rank if stated.
    frame: pl.DataFrame
    # In order of appearance. A run or engine column gives each run its one tag.
    tags: list[str]
    ranked: bool
    format: str
    notes: list[str] = field(default_factory=list)
    documents: list[DocumentRecord] = field(default_factory=list)
    topics: list[TopicRecord] = field(default_factory=list)
    # The role that each of the file's columns was given.
    columns: tuple[str, ...] = ()
    # With these, `read_runs` gives the same runs.
    options: ReadOptions = DEFAULTS
    # The topics that the file lists with no results.
    unanswered: list[str] = field(default_factory=list)


class _HasColumn(Exception):
    """Holds role=header."""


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
    except _HasColumn as found:
        return read_new_runs(file, replace(options, columns=(*options.columns, str(found))), depth)


def _read(
    file: InputFile, options: ReadOptions, is_new: bool, depth: int | None = None
) -> list[RunTable]:
    table, format = open_run(file, options)
    findings = Findings(file)
    tags: dict[str, None] = {}
    unanswered: list[pl.DataFrame] = []
    if is_new:
        _name_later_roles(table, options)

    def check(frame: pl.DataFrame) -> pl.DataFrame:
        if frame.height:
            if not options.form and not findings.count and format in (MSMARCO, COLBERT):
                _require_consecutive_ranks(file, frame, format)
            _check_one_run(table, frame)
            if not _repeats_are_passages(table, frame):
                _check_repeats(frame, list(tags), findings)
            if depth:
                _check_depth(frame, depth, findings)
        findings.refuse()
        return frame

    lines = read_lines(table, options, findings, tags, unanswered, is_new)
    frame = check(concat_checked(lines, check))
    if frame.is_empty():
        raise file.refusal("The file holds no results.", "Check that it is the right file.")

    parents = _parents(table, frame, options)
    notes = [*table.notes, *lookalike_notes(frame)]
    # A passage's text is not its document's.
    documents = documents_of(frame) if parents is None else {}
    if parents is None and _repeats_are_passages(table, frame):
        parents = pl.col("document")
    alone = pl.concat(unanswered) if unanswered else pl.DataFrame(schema={"topic": pl.String})

    def run_table(part: pl.DataFrame) -> RunTable:
        scored, own_notes = _scored(part, format), _order_notes(part, format, options)
        if parents is not None and (best := best_passages(scored, parents)).height < scored.height:
            merged = f"{counted(scored.height, 'line')} became {best.height:,}"
            own_notes.append(f"Each document has the rank of its best passage: {merged}.")
        own = alone.filter(run=part["run"][0]) if "run" in alone else alone
        own = own.join(part, on="topic", how="anti") if own.height else own
        if empty := own["topic"].unique(maintain_order=True).to_list():
            own_notes.append(f"Listed with no results: {some_of(empty)}.")
        return RunTable(
            frame=_kept_columns(scored if parents is None else best, options),
            tags=[part["run"][0]] if "run" in part else list(tags),
            ranked=format is not SET,
            format=format.name,
            notes=[*notes, *own_notes],
            documents=[documents[id] for id in part["document"].unique(maintain_order=True)]
            if documents
            else [],
            topics=topics_of(pl.concat([part, own], how="diagonal") if own.height else part),
            columns=table.columns,
            options=options,
            unanswered=empty,
        )

    parts = frame.partition_by("run", maintain_order=True) if "run" in frame else [frame]
    return list(map(run_table, parts))


def _name_later_roles(table: InputTable, options: ReadOptions) -> None:
    if not all("=" in part for part in options.columns):
        return
    named = {part.partition("=")[0].strip().lower() for part in options.columns}
    titles = list(table.others.values())
    for role in LATER_ROLES:
        places = role.places([plain(title) for title in titles])
        if places and role.name not in (*named, *table.columns):
            raise _HasColumn(f"{role.name}={titles[places[0]]}")


def _parents(table: InputTable, frame: pl.DataFrame, options: ReadOptions) -> pl.Expr | None:
    if options.passages:
        return parent_of(pl.col("document"), options.passages)
    if "parent" in frame:
        table.notes.append(message("To rank the passages instead, {pass --columns=}.", "parent="))
        return pl.coalesce("parent", "document")
    return None


def _repeats_are_passages(table: InputTable, frame: pl.DataFrame) -> bool:
    """Whether a column numbers the passages, or one ranking for a query names a document again."""
    if "document" not in table.columns or not {"rank", "score"} & set(table.columns):
        return False
    if any(plain(title).startswith("chunk") for title in table.others.values()):
        return True
    ranks = [role for role in ("run", "topic", "rank") if role in frame]
    return "topic" not in table.columns and "rank" in frame and repeated(frame, ranks).is_empty()


def _require_consecutive_ranks(file: InputFile, frame: pl.DataFrame, format: PairFormat) -> None:
    if counts_upwards(frame, "rank"):
        return
    cause = "The third column does not count up from 0 or 1 in every topic, "
    if format is MSMARCO:
        raise file.refusal(
            cause + "so it could be a rank or a score.",
            message(
                "{Pass --form} scores if the highest is best, or {--form} msmarco if the lowest is."
            ),
        )
    raise file.refusal(
        cause + "so the four columns are not plainly topic, document, rank and score.",
        message("If they are, {pass --form} colbert; if not, name them with {--columns}."),
    )


def _check_one_run(table: InputTable, frame: pl.DataFrame) -> None:
    if not (found := find_run_column(table, frame)):
        return
    title, is_certain = found
    if is_certain:
        raise _HasColumn(f"run={title}")
    raise table.file.refusal(
        f"The column {quoted(title)} seems to tell several runs apart.",
        message(
            "{Pass --columns=} if it does, or {--columns=} if all rows are one run.",
            f"run={title}",
            "run=",
        ),
        table.header.line or None if table.header else None,
    )


def _check_repeats(frame: pl.DataFrame, tags: list[str], findings: Findings) -> None:
    key = [*PAIR, "run"] if "run" in frame else PAIR
    repeats = repeated(frame, key)
    if repeats.is_empty():
        return
    fix = "Keep one of the two."
    if len(tags) > 1 and "run" not in frame:
        fix = message(
            "The file has several tags: {pass --split-by-tag} if each is a run of its own."
        )

    def cause(row: dict[str, Any]) -> str:
        first = repeats.filter(**{name: row[name] for name in key})["line"][0]
        text = f"Document {quoted(row['document'])} is repeated in topic {quoted(row['topic'])}"
        return f"{text} (first on line {first})." if first else f"{text}."

    findings.add(repeats, ~pl.struct(key).is_first_distinct(), cause, fix)


def _check_depth(frame: pl.DataFrame, depth: int, findings: Findings) -> None:
    findings.add(
        frame,
        pl.int_range(pl.len()).over(["topic", "run"] if "run" in frame else "topic") == depth,
        lambda row: f"Topic {quoted(row['topic'])} has more than {depth:,} documents.",
        f"Keep the best {depth:,}.",
    )


def _scored(frame: pl.DataFrame, format: PairFormat) -> pl.DataFrame:
    if format is SET:
        return frame.with_columns(score=pl.lit(0.0))
    if format is LIST:
        return frame.with_columns(score=-1.0 - pl.int_range(pl.len()).over("topic"))
    return frame if "score" in frame else frame.with_columns(score=0.0 - pl.col("rank"))


def _kept_columns(frame: pl.DataFrame, options: ReadOptions) -> pl.DataFrame:
    columns = [frame[name] for name in (*PAIR, "score")]
    if options.keep_ranks:
        columns.append(frame["line"])
        if "rank" in frame:
            columns.append(frame["rank"].cast(pl.Int64, strict=False))
    return pl.DataFrame(columns)


def _order_notes(frame: pl.DataFrame, format: PairFormat, options: ReadOptions) -> list[str]:
    if format is SET and not options.form:
        return [
            message(
                "With no rank or score, this is an unranked set. If its best rows come first, "
                "{pass --form} list."
            )
        ]
    if format is LIST and not options.form:
        return [
            message("Each list was read as a ranking, best first. If it is not, {pass --form} set.")
        ]
    if format in (SET, LIST) or "score" in frame:
        return []
    if shared := repeated(frame, ["topic", "rank"]).height:
        return [f"{shared:,} documents share a rank with another; such ties go by document id."]
    return []
