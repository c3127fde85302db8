"""The leaderboard as a file."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from campaigns.refusal import Refusal
from evaluation.leaderboard.filters import team_name
from evaluation.leaderboard.standings import Standings
from evaluation.leaderboard.typeset import latex_document, latex_table, markdown
from evaluation.measures.coverage import is_coverage
from evaluation.tables import Table, table_lines

SUFFIXES = {"csv": "csv", "json": "json", "markdown": "md", "latex": "tex", "latex-table": "tex"}
TYPESET = {"markdown": markdown, "latex": latex_document, "latex-table": latex_table}


def leaderboard_lines(standings: Standings, format: str) -> Iterator[str]:
    if format not in SUFFIXES:
        raise Refusal(f"The leaderboard has no format {format}. Choose {', '.join(SUFFIXES)}.")
    if format in TYPESET:
        return iter([TYPESET[format](standings)])
    return table_lines(leaderboard_table(standings, details=True), format)


def leaderboard_table(standings: Standings, details: bool = False) -> Table:
    columns: dict[str, Sequence[Any] | np.ndarray] = {
        "run": [run.name for run in standings.runs],
        "team": [team_name(run) for run in standings.runs],
    }
    for column in standings.columns:
        counts = column.measure.is_count
        columns[column.measure.name] = _whole(column.values) if counts else column.values
    if details:
        columns |= _details(standings)
    return Table(list(columns), standings.listed(zip(*columns.values(), strict=True)))


def _details(standings: Standings) -> dict[str, Any]:
    viewing, runs = standings.viewing, standings.runs
    found: dict[str, Any] = {
        "rank": _whole(standings.ranking.ranks),
        "type": [run.kind for run in runs],
        "pooled": [run.pooled_depth > 0 for run in runs],
    }
    for column in standings.columns:
        if not is_coverage(name := column.measure):
            found[f"{name} low"], found[f"{name} high"] = column.interval
            found[f"{name} tied with best"] = column.tied
            found[f"{name} judged"] = column.judged
            if column.at_most is not None:
                found[f"{name} at most"] = column.at_most
    same = {
        "topics": len(standings.scores.topics),
        "release": viewing.release and viewing.release.name,
        "provisional": viewing.provisional,
        "model labels": standings.scores.model_labels,
    }
    found |= {name: [value] * len(runs) for name, value in same.items()}
    contests = (column for column in standings.columns if not is_coverage(column.measure))
    return found | {
        f"{column.measure} needs judging": [each == "needs_judging" for each in column.verdicts]
        for column in contests
    }


def _whole(values: np.ndarray) -> list[float | int]:
    return [int(value) if value.is_integer() else value for value in values.tolist()]
