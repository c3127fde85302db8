"""Serving a chart or a table of scores."""

from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING

from django.http import HttpRequest, HttpResponse, HttpResponseBase

from evaluation.charts import Draw, chart_response
from evaluation.footnote import footnotes, marked_chart, marked_table
from evaluation.tables import Table, table_response
from evaluation.viewing import Viewing

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def score_chart(
    request: HttpRequest, viewing: Viewing, drawing: Callable[[], Draw], name: str
) -> HttpResponse:
    version = viewing.version, tuple(viewing.measures)
    return noted_chart(request, version, drawing, lambda: footnotes(viewing), name)


def noted_chart(
    request: HttpRequest,
    version: Hashable,
    drawing: Callable[[], Draw],
    notes: Callable[[], list[str]],
    name: str,
) -> HttpResponse:
    """The notes go on a download. A page says them itself."""

    def draw(axes: "Axes") -> None:
        on_a_page = request.GET.get("look", "paper") != "paper"
        (drawing() if on_a_page else marked_chart(drawing(), notes()))(axes)

    return chart_response(request, version, draw, name=name)


def score_table(viewing: Viewing, table: Table, format: str, name: str) -> HttpResponseBase:
    return table_response(marked_table(table, footnotes(viewing)), format, name)
