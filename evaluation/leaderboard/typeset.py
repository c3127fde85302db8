"""The leaderboard for a README or a paper, with significance marks."""

import re
from collections import defaultdict

from campaigns.report import counted
from evaluation import latex
from evaluation.headings import figure, heading
from evaluation.leaderboard.figures import NEEDS_JUDGING, Column
from evaluation.leaderboard.filters import team_name
from evaluation.leaderboard.standings import Standings

MARKS = (
    "The best score is bold; † marks one that cannot be told apart from it (two-sided paired "
    "t-test over the topics, Holm's correction, 5% level)."
)
UNJUDGED_MARK = "? marks one whose comparison with the best could change: it needs judging."


def markdown(standings: Standings) -> str:
    columns = [
        [_markdown_text(column.heading), *map(_markdown_cell, column.cells)]
        for column in (*_labels(standings), *_figures(standings))
    ]
    header, *rows = zip(*columns, strict=True)
    rule = ["---:", ":---", ":---", *["---:"] * len(standings.columns)]
    table = "".join(f"| {' | '.join(row)} |\n" for row in (header, rule, *rows))
    caption = _markdown_text(f"{_caption(standings)} {_notes(standings)}")
    return f"{table}\n{caption}\n"


def latex_document(standings: Standings) -> str:
    return latex.latex_document(_latex(standings, _labels(standings), latex.LANDSCAPE_WIDTH))


def latex_table(standings: Standings) -> str:
    """Without ranks and teams, for which a paper has little room."""
    _, names, _ = _labels(standings)
    return _latex(standings, [names], latex.PAGE_WIDTH)


def _latex(standings: Standings, labels: list[latex.Column], width: float) -> str:
    grid = latex.Grid(labels, _figures(standings))
    caption, notes = _caption(standings), _notes(standings)
    return latex.latex_table("Leaderboard", caption, notes, grid, page_width=width)


def _labels(standings: Standings) -> list[latex.Column]:
    runs, ranks = standings.listed(standings.runs), standings.listed(standings.ranking.ranks)
    return [
        latex.Column.of("Rank", (f"{rank:.0f}" if rank > 0 else "–" for rank in ranks)),
        latex.Column.of("Run", (run.name for run in runs), is_text=True),
        latex.Column.of("Team", map(team_name, runs), is_text=True),
    ]


def _figures(standings: Standings) -> list[latex.Column]:
    def cells(column: Column) -> list[latex.Cell]:
        texts = [figure(column.measure, value) for value in column.values]
        if not column.is_contest:
            return list(map(latex.Cell, texts))
        return list(map(latex.Cell, texts, (column.ranks == 1).tolist(), column.marks))

    return [
        latex.Column(heading(column.measure), standings.listed(cells(column)))
        for column in standings.columns
    ]


def _caption(standings: Standings) -> str:
    viewing, ranker = standings.viewing, heading(standings.ranking.measure)
    return f"Leaderboard of {viewing.access.campaign.name}, {viewing.basis}, ranked by {ranker}."


def _notes(standings: Standings) -> str:
    contests = [column for column in standings.columns if column.is_contest]
    sentences = [
        MARKS,
        UNJUDGED_MARK * any(NEEDS_JUDGING in standings.listed(each.marks) for each in contests),
        standings.filters.description,
        *_selection_notes(standings, contests),
        *standings.viewing.caveats,
    ]
    return " ".join(filter(None, sentences))


def _selection_notes(standings: Standings, contests: list[Column]) -> list[str]:
    listed, runs = standings.listed(standings.runs), standings.runs
    if len(listed) == len(runs):
        return []
    best = defaultdict(list)
    for column in contests:
        if 1 not in standings.listed(column.ranks):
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
