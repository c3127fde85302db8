"""What is wrong with a file that a reader cannot accept."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from poolhouse_core.refusal import Refusal, message

if TYPE_CHECKING:
    import polars as pl

    from poolhouse_core.formats.files import InputFile

SHOWN = 5

RowText = str | Callable[[dict[str, Any]], str]


@dataclass(frozen=True)
class Problem:
    file: str
    line: int | None
    cause: str
    fix: str

    @property
    def text(self) -> str:
        place = self.file if self.line is None else f"{self.file}, line {self.line}"
        return message("{}: {} {}", place, self.cause, self.fix)


class InputError(Refusal):
    """The first few problems of a file, and how many `more` it has."""

    def __init__(self, *problems: Problem, more: int = 0) -> None:
        self.problems = problems
        self.more = more
        lines = [problem.text for problem in problems]
        if more:
            lines.append(f"... and {more:,} more.")
        super().__init__(*lines)

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(InputError, more=self.more), self.problems


def quoted(cell: str | None) -> str:
    text = cell or ""
    return repr(text if len(text) <= 80 else text[:77] + "...")


class Findings:
    """Collects a file's problems, so that one error lists the first few and counts the rest."""

    def __init__(self, file: "InputFile") -> None:
        self.file = file
        self.problems: list[Problem] = []
        self.count = 0

    def add(
        self, frame: "pl.DataFrame", wrong: "pl.Expr | pl.Series", cause: RowText, fix: RowText
    ) -> "pl.DataFrame":
        """Records the rows that are wrong, and gives the others: a row has one problem at most."""
        import polars as pl  # Not at the top: commands that read no file import this module.

        flags = wrong if isinstance(wrong, pl.Series) else frame.select(wrong).to_series()
        if not flags.any():
            return frame
        rows = frame.filter(flags)
        self.count += rows.height
        for row in rows.head(SHOWN).iter_rows(named=True):
            row_cause, row_fix = (
                text if isinstance(text, str) else text(row) for text in (cause, fix)
            )
            if not row["line"] and "document" in row:
                place = f"At topic {quoted(row.get('topic'))}, {quoted(row['document'])}"
                row_cause = f"{place}: {row_cause}"
            self.problems.append(Problem(self.file.name, row["line"] or None, row_cause, row_fix))
        self.problems = sorted(self.problems, key=lambda problem: problem.line or 0)[:SHOWN]
        return frame.filter(~flags.fill_null(False))

    def refuse(self) -> None:
        if self.problems:
            raise InputError(*self.problems, more=self.count - len(self.problems))
