"""A chart or table of scores that leaves its page takes the page's warning with it."""

from typing import TYPE_CHECKING

from evaluation.charts import Draw
from evaluation.charts.style import add_footnote
from evaluation.tables import Table
from evaluation.viewing import Viewing

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def marked_chart(draw: Draw, viewing: Viewing) -> Draw:
    words = _footnote(viewing)

    def marked(axes: "Axes") -> None:
        draw(axes)
        add_footnote(axes, words)

    return marked if words else draw


def marked_table(table: Table, *viewings: Viewing) -> Table:
    """The warning is a last column, since a line under the table would break its readers."""
    if words := _footnote(*viewings):
        return Table([*table.columns, "caveat"], ([*row, words] for row in table.rows))
    return table


def _footnote(*viewings: Viewing) -> str:
    marks = {
        "Provisional: judging is incomplete.": any(each.provisional for each in viewings),
        "Rests on model labels.": any(each.scores.model_labels for each in viewings),
    }
    return " ".join(words for words, applies in marks.items() if applies)
