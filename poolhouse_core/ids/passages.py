"""Runs of passages, scored as runs of the documents that those are from."""

import re
from collections.abc import Callable, Collection

import polars as pl

# The longer come first, or "d7_chunk_2" would be from "d7_chunk".
SEPARATORS = ("_chunk_", "-chunk-", "_chunk", "::", "#", "%p", "_p", "_", "-", ":", "/", ".", "|")


def parent_of(ids: pl.Expr, separator: str) -> pl.Expr:
    """What comes before the last separator. An id without one is a document's own."""
    return ids.str.extract(f"(?s)^(.+){pl.escape_regex(separator)}").fill_null(ids)


def best_passages(frame: pl.DataFrame, parents: pl.Expr) -> pl.DataFrame:
    """Each document once, with the row of its highest score."""
    pair = "topic", "document"
    rows = frame.with_columns(document=parents)
    best = rows.filter(pl.col("score") == pl.col("score").max().over(pair))
    return best.unique(pair, keep="first", maintain_order=True)


def parents(ids: Collection[str], separator: str) -> dict[str, str]:
    """Of those ids that have the separator."""
    rows = pl.DataFrame({"id": list(ids)}, {"id": pl.String})
    rows = rows.with_columns(parent=parent_of(pl.col("id"), separator))
    return dict(rows.filter(pl.col("id") != pl.col("parent")).sort("id").rows())


def likely_separator(ids: Collection[str], known: Callable[[list[str]], set[str]]) -> str:
    """The one that makes most of these ids into known documents, if none is known as it is."""
    numbered = [id for id in ids if re.search(r"\d$", id)]
    if 2 * len(numbered) <= len(ids):
        return ""
    by_separator = {each: set(parents(numbered, each).values()) for each in SEPARATORS}
    found = known(sorted(set(ids).union(*by_separator.values())))
    best = max(SEPARATORS, key=lambda each: len(by_separator[each] & found))
    return best if found.isdisjoint(ids) and by_separator[best] & found else ""
