"""The leaderboard as its page lays it out."""

import math
from typing import Any, NamedTuple

from evaluation.charts.intervals import IntervalChart, Row
from evaluation.headings import heading
from evaluation.leaderboard import cells
from evaluation.leaderboard.figures import NEEDS_JUDGING, TIED
from evaluation.leaderboard.filters import team_names
from evaluation.leaderboard.standings import Standings
from evaluation.measures.coverage import DEEPEST_COVERAGE, coverage_depth, coverage_of, is_coverage
from pooling.models import Run

FORMATS = {"csv": "CSV", "json": "JSON", "markdown": "Markdown", "latex-table": "LaTeX"}


class Header(NamedTuple):
    text: str
    style: str = ""
    explanation: str = ""
    # The sort that a click asks for, and the value of aria-sort.
    sort: str = ""
    direction: str = ""


def page_context(standings: Standings) -> dict[str, Any]:
    ranking = standings.ranking
    marks = ranking.marks if ranking.is_contest else []
    headers, columns = zip(*_laid_out(standings), strict=True)
    return {
        "standings": standings,
        "viewing": standings.viewing,
        "headers": headers,
        "rows": cells.rows([cells.ranks(ranking), *columns]),
        "deepest_coverage": DEEPEST_COVERAGE,
        "has_ranges": any(column.at_most is not None for column in standings.columns),
        "tested": bool(marks and ranking.against_best),
        "shared_first": int((ranking.ranks == 1).sum()) > 1,
        "tied": marks.count(TIED),
        "needing_judging": marks.count(NEEDS_JUDGING),
        "teams": team_names(standings.scores.runs),
        "kinds": Run.Kind.choices,
        "formats": FORMATS,
    }


def interval_chart(standings: Standings) -> IntervalChart:
    """The ranking measure, in the table's order."""
    column = standings.ranking
    names = [run.name for run in standings.runs]
    rows = standings.listed(map(Row, names, column.values, *column.interval, column.verdicts))
    return IntervalChart(
        heading(column.measure),
        [row for row in rows if not math.isnan(row.score)],
        tested=column.is_contest and bool(column.against_best),
    )


def _laid_out(standings: Standings) -> list[tuple[Header, list[str]]]:
    """The ranking measure comes first, so that a narrow screen shows it without scrolling."""
    ranking = standings.ranking
    sort = standings.filters.sort or ranking.measure.name
    is_reversed, key = sort.startswith("-"), sort.removeprefix("-")

    def sortable(header: Header, name: str, descending: bool = False) -> Header:
        if key not in (name, header.text):
            return header._replace(sort=name)
        direction = "descending" if descending != is_reversed else "ascending"
        return header._replace(sort=name if is_reversed else f"-{name}", direction=direction)

    table = [(sortable(Header("Run", "run"), "run"), cells.names(standings))]
    if any(run.team_id for run in standings.runs):
        table.append((sortable(Header("Team", "team"), "team"), cells.teams(standings)))
    # Measures that read the same ranks share one column for how much of them is judged.
    covered = {column.measure.meaning for column in standings.columns}
    for column in sorted(standings.columns, key=lambda column: column is not ranking):
        measure, coverage = column.measure, coverage_of(column.measure)
        header = Header(heading(measure), explanation=measure.explanation)
        header = sortable(header, measure.name, measure.higher_is_better)
        table.append((header, cells.scores(column, with_ties=column is ranking)))
        if is_coverage(measure):
            continue
        if column is ranking:
            table.append((Header("95% interval", "aside"), cells.intervals(column)))
        if column is ranking or coverage.meaning not in covered:
            covered.add(coverage.meaning)
            text = f"top\N{NO-BREAK SPACE}{coverage_depth(measure)} judged"
            table.append((Header(text, "aside end", coverage.explanation), cells.judged(column)))
    return table
