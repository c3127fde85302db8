"""The warnings that go on a downloaded chart or table of scores."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from campaigns.models import Campaign
from evaluation.charts.render import Draw
from evaluation.charts.style import add_footnote
from evaluation.scores.context import ScoreContext, as_organizer, scores_context
from poolhouse_core.tables import Table

if TYPE_CHECKING:
    from matplotlib.axes import Axes

PROVISIONAL = "Provisional: judging is incomplete."
MODEL_LABELS = "Rests on model labels."
WEIGHTED = "Weighted by topic."
OUTDATED = "Rests on grades for replaced texts."


def footnotes(*scorings: ScoreContext) -> list[str]:
    marks = {
        PROVISIONAL: any(each.provisional for each in scorings),
        MODEL_LABELS: any(each.scores.model_labels for each in scorings),
        WEIGHTED: any(each.choice.weighted for each in scorings),
        OUTDATED: any(each.scores.outdated for each in scorings),
    }
    return [words for words, applies in marks.items() if applies]


def live_footnotes(campaign: Campaign) -> list[str]:
    return footnotes(scores_context(as_organizer(campaign), None, []))


def footnotes_among(notes: Iterable[str]) -> list[str]:
    """The footnotes among the notes stored with a result, which are matched by their text."""
    return [note for note in notes if note in (PROVISIONAL, MODEL_LABELS, OUTDATED)]


def marked_chart(draw: Draw, notes: list[str]) -> Draw:
    def marked(axes: "Axes") -> None:
        draw(axes)
        add_footnote(axes, " ".join(notes))

    return marked if notes else draw


def marked_table(table: Table, notes: list[str]) -> Table:
    """The warning is a column, since a line under the table would break its readers."""
    if not notes:
        return table
    at = len(table.columns) - (table.columns[-1] == "verdict")
    rows = ([*row[:at], " ".join(notes), *row[at:]] for row in table.rows)
    return Table([*table.columns[:at], "caveat", *table.columns[at:]], rows)
