"""The leaderboard's headers and cells as HTML, built by column: a template loop is far slower."""

import math
from collections.abc import Sequence
from html import escape
from itertools import islice
from typing import Any, NamedTuple

from django.core.paginator import Page, Paginator
from django.http import QueryDict
from django.urls import reverse
from django.utils.safestring import SafeString

from evaluation.charts.intervals import IntervalChart, IntervalRow
from evaluation.leaderboard.filters import team_name, team_names
from evaluation.leaderboard.table import NEEDS_JUDGING, TIED, LeaderboardTable, MeasureColumn
from evaluation.scores.headings import figure, heading
from poolhouse_core.figures import percent
from poolhouse_core.measures.coverage import (
    DEEPEST_COVERAGE,
    coverage_depth,
    coverage_of,
    is_coverage,
)
from pooling.models import Run

MARKS = {
    TIED: '<abbr title="Not significantly different from the best">†</abbr>',
    NEEDS_JUDGING: '<abbr title="Needs judging: it may or may not be behind the best">?</abbr>',
}

RUNS_PER_PAGE = 250
FORMATS = {"csv": "CSV", "json": "JSON", "markdown": "Markdown", "latex-table": "LaTeX"}


def rows(columns: Sequence[Sequence[str]], page: Page) -> SafeString:
    shown = islice(zip(*columns, strict=True), max(page.start_index() - 1, 0), page.end_index())
    return SafeString("".join(f"<tr>{''.join(row)}</tr>\n" for row in shown))


def ranks(column: MeasureColumn) -> list[str]:
    places = (int(rank) if rank > 0 else "" for rank in column.ranks.tolist())
    return [f'<td class="rank">{place}</td>' for place in places]


def names(leaderboard: LeaderboardTable) -> list[str]:
    scoring = leaderboard.scoring
    start, _, end = reverse("run", args=[scoring.access.campaign.slug, 0]).rpartition("/0/")
    start, end = escape(start), escape(end + (scoring.query and f"?{scoring.query}"))
    some_pooled = any(run.pooled_depth for run in leaderboard.scores.runs)

    def cell(run: Run) -> str:
        name = escape(run.name)
        tags = [
            "" if run.kind == Run.Kind.AUTOMATIC else run.kind,
            "" if run.ranked else "set",
            "not pooled" if some_pooled and not run.pooled_depth else "",
        ]
        shown = "".join(f' <span class="tag">{escape(tag)}</span>' for tag in tags if tag)
        return (
            f'<th scope="row"><input type="checkbox" name="run" value="{run.pk}" '
            f'id="choose-{run.pk}" aria-label="Choose {name}">'
            f'<a id="run-{run.pk}" href="{start}/{run.pk}/{end}"><bdi>{name}</bdi></a>{shown}</th>'
        )

    return list(map(cell, leaderboard.runs))


def teams(leaderboard: LeaderboardTable) -> list[str]:
    shown = (escape(team_name(run)) for run in leaderboard.runs)
    return [f'<td class="team" title="{name}"><bdi>{name}</bdi></td>' for name in shown]


def scores(column: MeasureColumn, *, with_ties: bool) -> list[str]:
    cells = [figure(column.measure, value) for value in column.values.tolist()]
    if column.runs_differ:
        for row in (column.ranks == 1).nonzero()[0]:
            cells[row] = f"<b>{cells[row]}</b>"
        for row, mark in enumerate(column.marks if with_ties else ()):
            cells[row] += MARKS.get(mark, "")
    return [f"<td>{cell}</td>" for cell in cells]


def upper_bounds(column: MeasureColumn) -> list[str]:
    """Filled in for the runs whose score unjudged documents could raise. No cells if none."""
    if column.at_most is None or not (column.at_most > column.values).any():
        return []
    pairs = zip(column.at_most.tolist(), column.values.tolist(), strict=True)
    bounds = (f"{bound:.4f}" if bound > value else "" for bound, value in pairs)
    return [f'<td class="aside">{bound}</td>' for bound in bounds]


def intervals(column: MeasureColumn) -> list[str]:
    digits = 0 if column.measure.is_count else 3
    ends = zip(*(end.tolist() for end in column.interval), strict=True)
    spans = (f"{low:,.{digits}f}–{high:,.{digits}f}" if low <= high else "–" for low, high in ends)
    return [f'<td class="aside">{span}</td>' for span in spans]


def judged(column: MeasureColumn) -> list[str]:
    return [f'<td class="aside end">{percent(share)}</td>' for share in column.judged.tolist()]


class Header(NamedTuple):
    text: str
    style: str = ""
    explanation: str = ""
    # The sort that a click asks for, and the value of aria-sort.
    sort: str = ""
    direction: str = ""


def page_context(leaderboard: LeaderboardTable, query: QueryDict) -> dict[str, Any]:
    page = Paginator(leaderboard.runs, RUNS_PER_PAGE).get_page(query.get("page"))
    elsewhere = {str(run.pk) for run in leaderboard.runs} - {str(run.pk) for run in page}
    ranking = leaderboard.ranking
    marks = ranking.marks if ranking.runs_differ else []
    headers, columns = zip(*_columns(leaderboard), strict=True)
    return {
        "leaderboard": leaderboard,
        "scoring": leaderboard.scoring,
        "headers": headers,
        "rows": rows([ranks(ranking), *columns], page),
        "page": page,
        "ticked_elsewhere": [pk for pk in query.getlist("run") if pk in elsewhere],
        "deepest_coverage": DEEPEST_COVERAGE,
        "has_ranges": any(column.at_most is not None for column in leaderboard.columns),
        "tested": bool(marks and ranking.against_best),
        "shared_first": int((ranking.ranks == 1).sum()) > 1,
        "tied": marks.count(TIED),
        "needing_judging": marks.count(NEEDS_JUDGING),
        "teams": team_names(leaderboard.scores.runs),
        "kinds": Run.Kind.choices,
        "formats": FORMATS,
    }


def interval_chart(leaderboard: LeaderboardTable) -> IntervalChart:
    """The ranking measure, in the table's order."""
    column = leaderboard.ranking
    names = [run.name for run in leaderboard.runs]
    rows = leaderboard.listed(
        map(IntervalRow, names, column.values, *column.interval, column.verdicts)
    )
    return IntervalChart(
        heading(column.measure),
        [row for row in rows if not math.isnan(row.score)],
        tested=column.runs_differ and bool(column.against_best),
    )


def _columns(leaderboard: LeaderboardTable) -> list[tuple[Header, list[str]]]:
    """The ranking measure comes first, so that a narrow screen shows it without scrolling."""
    ranking = leaderboard.ranking
    sort = leaderboard.filters.sort or ranking.measure.name
    is_reversed, key = sort.startswith("-"), sort.removeprefix("-")

    def sortable(header: Header, name: str, descending: bool = False) -> Header:
        if key not in (name, header.text):
            return header._replace(sort=name)
        direction = "descending" if descending != is_reversed else "ascending"
        return header._replace(sort=name if is_reversed else f"-{name}", direction=direction)

    table = [(sortable(Header("Run", "run"), "run"), names(leaderboard))]
    if any(run.team_id for run in leaderboard.runs):
        table.append((sortable(Header("Team", "team"), "team"), teams(leaderboard)))
    # Measures that read the same ranks share one column for how much of them is judged.
    covered = {column.measure.meaning for column in leaderboard.columns}
    for column in sorted(leaderboard.columns, key=lambda column: column is not ranking):
        measure, coverage = column.measure, coverage_of(column.measure)
        header = Header(heading(measure), explanation=measure.explanation)
        header = sortable(header, measure.name, measure.higher_is_better)
        table.append((header, scores(column, with_ties=column is ranking)))
        if bounds := upper_bounds(column):
            table.append((Header(f"{heading(measure)} at\N{NO-BREAK SPACE}most", "aside"), bounds))
        if is_coverage(measure):
            continue
        if column is ranking:
            table.append((Header("95% interval", "aside"), intervals(column)))
        if column is ranking or coverage.meaning not in covered:
            covered.add(coverage.meaning)
            text = f"top\N{NO-BREAK SPACE}{coverage_depth(measure)} judged"
            table.append((Header(text, "aside end", coverage.explanation), judged(column)))
    return table
