"""Checking a run's rows as they stream in, and keeping only what is needed of them."""

from collections.abc import Iterator

import polars as pl

from campaigns.formats import limits
from campaigns.formats.findings import Findings, quoted
from campaigns.formats.numbers import with_numbers
from campaigns.formats.options import ReadOptions
from campaigns.formats.pairs import check_filled, check_id_lengths, tidy, with_ids
from campaigns.formats.run_columns import possible_run_columns
from campaigns.formats.run_forms import TREC
from campaigns.formats.tables import Table
from campaigns.formats.web_results import filled_down, is_web_sheet

SHIFTED = "Check that the columns are in order and that no id has a space in it."


def read_lines(
    table: Table, options: ReadOptions, findings: Findings, tags: dict[str, None], is_new: bool
) -> Iterator[pl.DataFrame]:
    """The sound rows, up to the first block that has others. Their tags are added to `tags`."""
    is_spaced = table.grid.separator == " "
    is_trec = table.columns == TREC.columns and is_spaced and not table.header
    order = next((role for role in ("score", "rank") if role in table.columns), None)
    kept = ["line", "topic", "document", "score", "run"]
    kept += ["rank"] * (options.keep_ranks or order == "rank" or "tag" not in table.columns)
    # Beside a topic id, a retrieval program's query may be one that it has rewritten.
    kept += ["query"] * (is_web_sheet(table) or "topic" not in table.columns)
    kept += ["url", "title", "snippet"] * is_web_sheet(table)
    said = any("=" not in part or part.lower().startswith("run") for part in options.columns)
    if is_new and not (said or options.split_by_tag or "run" in table.columns):
        kept += possible_run_columns(table)
    needed = ["run", "topic" if "topic" in table.columns else "query"]
    needed += ["document" if "document" in table.columns else "url", order or "line"]
    needed += ["tag"] * (is_trec or options.split_by_tag)
    for frame in filled_down(table, table.cells(limits.ROWS)):
        frame = _check_extras(frame, findings) if is_trec else table.check_width(frame, findings)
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
    """Anything may follow the tag, unless it shows that the columns have slipped."""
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
        "Write _ for the space, or name every column with --columns.",
    )
