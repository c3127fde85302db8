"""What a reader says about a file that it cannot accept."""

from dataclasses import dataclass

from poolhouse_core.refusal import Refusal


@dataclass(frozen=True)
class Problem:
    file: str
    line: int | None
    cause: str
    fix: str

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}, line {self.line}"
        return f"{place}: {self.cause} {self.fix}"


class InputError(Refusal):
    """The first few problems of a file, and how many `more` it has."""

    def __init__(self, *problems: Problem, more: int = 0) -> None:
        self.problems = problems
        self.more = more
        lines = [str(problem) for problem in problems]
        if more:
            lines.append(f"... and {more:,} more.")
        super().__init__("\n".join(lines))
