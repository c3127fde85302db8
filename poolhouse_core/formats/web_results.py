"""Tables that compare search engines, which include their own topics and documents."""

import re
from collections.abc import Iterable, Iterator

import polars as pl

from poolhouse_core.formats.grids.grid import in_slices
from poolhouse_core.formats.json_layouts import object_in
from poolhouse_core.formats.pairs import tidy
from poolhouse_core.formats.quepid import has_fields
from poolhouse_core.formats.records import DocumentRecord, TopicRecord
from poolhouse_core.formats.tables import InputTable

URL_TRIMMINGS = r"^https?://(www\.)?|^www\.|/?(#.*)?$"
BARE_ID = re.compile(r"[A-Za-z_-]*[0-9][0-9._#-]*$")


def has_web_results(table: InputTable) -> bool:
    return bool({"url", "title", "snippet", "fields"} & set(table.columns)) or has_fields(table)


def filled_down(table: InputTable, frames: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """People write the engine and the query once, or merge their cells, above a list of URLs."""
    roles = [role for role in ("run", "topic", "query") if role in table.columns]
    above: dict[str, str | None] = {}
    for frame in frames:
        gaps = [role for role in roles if frame[role].null_count()]
        if "url" in table.columns and frame.height:
            for role in gaps:
                frame = frame.with_columns(
                    pl.col(role).forward_fill().fill_null(pl.lit(above.get(role), pl.String))
                )
                note = f"Empty {role} cells were read as repeating the one above."
                table.notes.extend([note] * (note not in table.notes))
            above = frame.row(-1, named=True)
        yield from in_slices(frame) if gaps else [frame]


def topics_of(frame: pl.DataFrame) -> list[TopicRecord]:
    if "query" not in frame:
        return []
    need = pl.col("need").fill_null("") if "need" in frame else pl.lit("")
    queries = frame.select("topic", "query", need=need).drop_nulls()
    firsts = queries.unique("topic", keep="first", maintain_order=True)
    firsts = firsts.with_columns(tidy(pl.col("query")))
    # In a table of document ids, "401" and "q7" under the header "query" are ids too.
    if "url" not in frame and all(map(BARE_ID.match, firsts["query"])):
        return []
    return [TopicRecord(*row) for row in firsts.iter_rows()]


def documents_of(frame: pl.DataFrame) -> dict[str, DocumentRecord]:
    """One text for each document, the first given: an assessor must not see whose result it is."""
    roles = [role for role in ("title", "snippet", "url", "fields") if role in frame]
    if not roles:
        return {}
    firsts = frame.group_by("document", maintain_order=True).agg(
        pl.col(roles).drop_nulls().first().fill_null("").str.replace_all("\0", "")
    )
    from poolhouse_core.formats.documents import record_of  # Not for `eval` to load at its start.

    names = {"title": "title", "snippet": "text", "url": "url"}
    return {
        row["document"]: record_of(
            row["document"],
            object_in(row.get("fields")) | {names[r]: row[r] for r in names if row.get(r)},
        )
        for row in firsts.iter_rows(named=True)
    }


def lookalike_notes(frame: pl.DataFrame) -> list[str]:
    """Different ids stay different; these are the ones that the user may have meant as one."""
    keys = {}
    if "run" in frame:
        keys["run"] = pl.col("run").str.strip_chars(".")
    if "url" in frame:
        keys["topic"] = pl.col("topic").str.strip_chars(".?")
        keys["document"] = pl.col("document").str.replace_all(URL_TRIMMINGS, "")
    notes = []
    for role, key in keys.items():
        folded = key.str.normalize("NFKC").str.to_lowercase().alias("key")
        groups = (
            frame.select(role).unique(maintain_order=True).group_by(folded, maintain_order=True)
        )
        spellings = groups.agg(role)[role]
        alike = spellings.filter(spellings.list.len() > 1)
        if alike.len():
            first, second = alike[0][:2]
            more = f" (and {alike.len() - 1:,} more such)" * (alike.len() > 1)
            notes.append(
                f"{first} and {second}{more} count as different {role}s. If they are one, "
                "spell them alike."
            )
    return notes
