"""Collecting a file's problems, so that one message tells the first few and counts the rest."""

from collections.abc import Callable
from typing import Any

import polars as pl

from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.problems import InputError, Problem

SHOWN = 5

Wording = str | Callable[[dict[str, Any]], str]


def quoted(cell: str | None) -> str:
    text = cell or ""
    return repr(text if len(text) <= 80 else text[:77] + "...")


class Findings:
    def __init__(self, file: InputFile) -> None:
        self.file = file
        self.problems: list[Problem] = []
        self.count = 0

    def add(
        self, frame: pl.DataFrame, wrong: pl.Expr | pl.Series, cause: Wording, fix: Wording
    ) -> pl.DataFrame:
        """Records the rows that are wrong, and gives the others: a row has one problem at most."""
        flags = wrong if isinstance(wrong, pl.Series) else frame.select(wrong).to_series()
        if not flags.any():
            return frame
        rows = frame.filter(flags)
        self.count += rows.height
        for row in rows.head(SHOWN).iter_rows(named=True):
            why, how = (text if isinstance(text, str) else text(row) for text in (cause, fix))
            if not row["line"] and "document" in row:
                why = f"At topic {quoted(row.get('topic'))}, {quoted(row['document'])}: {why}"
            self.problems.append(Problem(self.file.name, row["line"] or None, why, how))
        self.problems = sorted(self.problems, key=lambda problem: problem.line or 0)[:SHOWN]
        return frame.filter(~flags.fill_null(False))

    def refuse(self) -> None:
        if self.problems:
            raise InputError(*self.problems, more=self.count - len(self.problems))
