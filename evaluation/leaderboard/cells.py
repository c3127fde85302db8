"""The leaderboard's cells as HTML, a column at a time. A template's loop is far slower."""

from collections.abc import Sequence
from html import escape

from django.urls import reverse
from django.utils.safestring import SafeString

from campaigns.templatetags.figures import percent
from evaluation.headings import figure
from evaluation.leaderboard.figures import NEEDS_JUDGING, TIED, Column
from evaluation.leaderboard.filters import team_name
from evaluation.leaderboard.standings import Standings
from pooling.models import Run

MARKS = {
    TIED: '<abbr title="Cannot be told apart from the best">†</abbr>',
    NEEDS_JUDGING: '<abbr title="Needs judging: it may or may not be behind the best">?</abbr>',
}


def rows(columns: Sequence[Sequence[str]]) -> SafeString:
    return SafeString("".join(f"<tr>{''.join(row)}</tr>\n" for row in zip(*columns, strict=True)))


def ranks(column: Column) -> list[str]:
    places = (int(rank) if rank > 0 else "" for rank in column.ranks.tolist())
    return [f'<td class="rank">{place}</td>' for place in places]


def names(standings: Standings) -> list[str]:
    viewing = standings.viewing
    start, _, end = reverse("run", args=[viewing.access.campaign.slug, 0]).rpartition("/0/")
    start, end = escape(start), escape(end + (viewing.query and f"?{viewing.query}"))
    some_pooled = any(run.pooled_depth for run in standings.scores.runs)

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

    return list(map(cell, standings.runs))


def teams(standings: Standings) -> list[str]:
    shown = (escape(team_name(run)) for run in standings.runs)
    return [f'<td class="team" title="{name}"><bdi>{name}</bdi></td>' for name in shown]


def scores(column: Column, *, with_ties: bool) -> list[str]:
    cells = [figure(column.measure, value) for value in column.values.tolist()]
    if column.is_contest:
        for row in (column.ranks == 1).nonzero()[0]:
            cells[row] = f"<b>{cells[row]}</b>"
        for row, mark in enumerate(column.marks if with_ties else ()):
            cells[row] += MARKS.get(mark, "")
    if column.at_most is not None:
        for row in (column.at_most > column.values).nonzero()[0]:
            cells[row] += f"<small>up to {column.at_most[row]:.4f}</small>"
    return [f"<td>{cell}</td>" for cell in cells]


def intervals(column: Column) -> list[str]:
    digits = 0 if column.measure.is_count else 3
    ends = zip(*(end.tolist() for end in column.interval), strict=True)
    spans = (f"{low:,.{digits}f}–{high:,.{digits}f}" if low <= high else "–" for low, high in ends)
    return [f'<td class="aside">{span}</td>' for span in spans]


def judged(column: Column) -> list[str]:
    return [f'<td class="aside end">{percent(share)}</td>' for share in column.judged.tolist()]
