"""The leaderboard as a file: CSV, JSON, Markdown or LaTeX."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from evaluation.leaderboard.filters import team_name
from evaluation.leaderboard.table import NEEDS_JUDGING, LeaderboardTable, MeasureColumn
from evaluation.reports import latex
from evaluation.scores.headings import figure, heading
from poolhouse_core.measures.coverage import is_coverage
from poolhouse_core.refusal import Refusal
from poolhouse_core.report import counted
from poolhouse_core.tables import Table, table_lines

MARKS = (
    "The best score is bold; † marks one that is not significantly different (two-sided paired "
    "t-test over the topics, Holm's correction, 5% level)."
)
UNJUDGED_MARK = "? marks one whose comparison with the best could change: it needs judging."

SUFFIXES = {"csv": "csv", "json": "json", "markdown": "md", "latex": "tex", "latex-table": "tex"}


def markdown(leaderboard: LeaderboardTable) -> str:
    columns = [
        [_markdown_text(column.heading), *map(_markdown_cell, column.cells)]
        for column in (*_labels(leaderboard), *_figures(leaderboard))
    ]
    header, *rows = zip(*columns, strict=True)
    rule = ["---:", ":---", ":---", *["---:"] * len(leaderboard.columns)]
    table = "".join(f"| {' | '.join(row)} |\n" for row in (header, rule, *rows))
    caption = _markdown_text(f"{_caption(leaderboard)} {_notes(leaderboard)}")
    return f"{table}\n{caption}\n"


def latex_document(leaderboard: LeaderboardTable) -> str:
    return latex.latex_document(_latex(leaderboard, _labels(leaderboard), latex.LANDSCAPE_WIDTH))


def latex_table(leaderboard: LeaderboardTable) -> str:
    """Without ranks and teams, for which a paper has little room."""
    _, names, _ = _labels(leaderboard)
    return _latex(leaderboard, [names], latex.PAGE_WIDTH)


def _latex(leaderboard: LeaderboardTable, labels: list[latex.Column], width: float) -> str:
    grid = latex.LatexGrid(labels, _figures(leaderboard))
    caption, notes = _caption(leaderboard), _notes(leaderboard)
    return latex.latex_table("Leaderboard", caption, notes, grid, page_width=width)


def _labels(leaderboard: LeaderboardTable) -> list[latex.Column]:
    runs, ranks = (
        leaderboard.listed(leaderboard.runs),
        leaderboard.listed(leaderboard.ranking.ranks),
    )
    return [
        latex.Column.of("Rank", (f"{rank:.0f}" if rank > 0 else "–" for rank in ranks)),
        latex.Column.of("Run", (run.name for run in runs), is_text=True),
        latex.Column.of("Team", map(team_name, runs), is_text=True),
    ]


def _figures(leaderboard: LeaderboardTable) -> list[latex.Column]:
    def cells(column: MeasureColumn) -> list[latex.Cell]:
        texts = [figure(column.measure, value) for value in column.values]
        if not column.runs_differ:
            return list(map(latex.Cell, texts))
        return list(map(latex.Cell, texts, (column.ranks == 1).tolist(), column.marks))

    return [
        latex.Column(heading(column.measure), leaderboard.listed(cells(column)))
        for column in leaderboard.columns
    ]


def _caption(leaderboard: LeaderboardTable) -> str:
    scoring, ranker = leaderboard.scoring, heading(leaderboard.ranking.measure)
    return f"Leaderboard of {scoring.access.campaign.name}, {scoring.basis}, ranked by {ranker}."


def _notes(leaderboard: LeaderboardTable) -> str:
    compared = [column for column in leaderboard.columns if column.runs_differ]
    sentences = [
        MARKS,
        UNJUDGED_MARK * any(NEEDS_JUDGING in leaderboard.listed(each.marks) for each in compared),
        leaderboard.filters.description,
        *_selection_notes(leaderboard, compared),
        *leaderboard.scoring.caveats,
        *leaderboard.winner_note,
    ]
    return " ".join(filter(None, sentences))


def _selection_notes(leaderboard: LeaderboardTable, compared: list[MeasureColumn]) -> list[str]:
    listed, runs = leaderboard.listed(leaderboard.runs), leaderboard.runs
    if len(listed) == len(runs):
        return []
    best = defaultdict(list)
    for column in compared:
        if 1 not in leaderboard.listed(column.ranks):
            best[runs[column.ranks.tolist().index(1)].name].append(heading(column.measure))
    absent = "; ".join(f"{name} ({', '.join(measures)})" for name, measures in best.items())
    return [
        f"This lists {len(listed):,} of {counted(len(runs), 'run')}, and compares each with the "
        "best of them all.",
        absent and f"Best but not listed: {absent}.",
    ]


def _markdown_cell(cell: latex.Cell) -> str:
    text = _markdown_text(cell.text)
    return (f"**{text}**" if cell.bold else text) + cell.mark


def _markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$]|:(?=//)", r"\\\g<0>", latex.one_line(text))


TYPESET = {"markdown": markdown, "latex": latex_document, "latex-table": latex_table}


def leaderboard_lines(leaderboard: LeaderboardTable, format: str) -> Iterator[str]:
    if format not in SUFFIXES:
        raise Refusal(f"The leaderboard has no format {format}. Choose {', '.join(SUFFIXES)}.")
    if format in TYPESET:
        return iter([TYPESET[format](leaderboard)])
    return table_lines(leaderboard_table(leaderboard, details=True), format)


def leaderboard_table(leaderboard: LeaderboardTable, details: bool = False) -> Table:
    columns: dict[str, Sequence[Any] | np.ndarray] = {
        "run": [run.name for run in leaderboard.runs],
        "team": [team_name(run) for run in leaderboard.runs],
    }
    for column in leaderboard.columns:
        counts = column.measure.is_count
        columns[column.measure.name] = _whole(column.values) if counts else column.values
    if details:
        columns |= _details(leaderboard)
    return Table(list(columns), leaderboard.listed(zip(*columns.values(), strict=True)))


def _details(leaderboard: LeaderboardTable) -> dict[str, Any]:
    scoring, runs = leaderboard.scoring, leaderboard.runs
    found: dict[str, Any] = {
        "rank": _whole(leaderboard.ranking.ranks),
        "type": [run.kind for run in runs],
        "pooled": [run.pooled_depth > 0 for run in runs],
    }
    for column in leaderboard.columns:
        if not is_coverage(name := column.measure):
            found[f"{name} low"], found[f"{name} high"] = column.interval
            found[f"{name} tied with best"] = column.tied
            found[f"{name} judged"] = column.judged
            if column.at_most is not None:
                found[f"{name} at most"] = column.at_most
    same = {
        "topics": len(leaderboard.scores.topics),
        "release": scoring.release and scoring.release.name,
        "provisional": scoring.provisional,
        "model labels": leaderboard.scores.model_labels,
    }
    found |= {name: [value] * len(runs) for name, value in same.items()}
    compared = (column for column in leaderboard.columns if not is_coverage(column.measure))
    return found | {
        f"{column.measure} needs judging": [each == "needs_judging" for each in column.verdicts]
        for column in compared
    }


def _whole(values: np.ndarray) -> list[float | int]:
    return [int(value) if value.is_integer() else value for value in values.tolist()]
