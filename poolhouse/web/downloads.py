"""Serving files, tables and charts."""

from collections.abc import Callable, Hashable, Iterable
from typing import TYPE_CHECKING

from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from campaigns.storage.cache import Cache
from evaluation.charts.render import SIZES, Draw, render_chart
from evaluation.scores.context import ScoreContext
from evaluation.scores.footnotes import footnotes, marked_chart, marked_table
from poolhouse_core.refusal import Refusal
from poolhouse_core.tables import Table, table_lines

if TYPE_CHECKING:
    from matplotlib.axes import Axes

CONTENT_TYPES = {"svg": "image/svg+xml", "pdf": "application/pdf"}
_charts: Cache[dict[str, bytes]] = Cache(size=200)


def download(chunks: Iterable[str] | Iterable[bytes], file_name: str) -> StreamingHttpResponse:
    kind = "text/csv; charset=utf-8" if file_name.endswith(".csv") else "application/octet-stream"
    response = StreamingHttpResponse(chunks, content_type=kind)
    response["Content-Disposition"] = content_disposition_header(True, file_name) or "attachment"
    return response


def table_response(table: Table, format: str, name: str) -> StreamingHttpResponse:
    """`name` is the file's, without a suffix."""
    return download(table_lines(table, format), f"{name}.{format}")


def chart_response(
    request: HttpRequest, version: Hashable, draw: Draw, format: str = "", name: str = "chart"
) -> HttpResponse:
    """The chart at this URL, in `format` or else the one that ?format= names.

    `version` must change whenever anything drawn does, including what this visitor may see.
    """
    format = format or request.GET.get("format", "svg")
    look = request.GET.get("look", "paper")
    if format not in CONTENT_TYPES:
        raise Refusal(f"A chart's format is {' or '.join(CONTENT_TYPES)}, not {format}.")
    if look not in SIZES:
        raise Refusal(f"A chart has no look called {look}. Choose from: {', '.join(SIZES)}.")
    # Drawing happens outside the cache's lock, so a cached chart never waits for a new one.
    cached = _charts.get(request.get_full_path(), version, dict)
    if format not in cached:
        cached[format] = render_chart(draw, format, look)
    response = HttpResponse(cached[format], content_type=CONTENT_TYPES[format])
    file_name = f"{slugify(name.replace('.', '-'), allow_unicode=True) or 'chart'}.{format}"
    response["Content-Disposition"] = content_disposition_header(look == "paper", file_name) or ""
    # An SVG is styled inline, which the site's policy forbids. It needs nothing else.
    response["Content-Security-Policy"] = "default-src 'none'; style-src 'unsafe-inline'"
    return response


def score_chart(
    request: HttpRequest, scoring: ScoreContext, drawing: Callable[[], Draw], name: str
) -> HttpResponse:
    version = scoring.version, tuple(scoring.measures)
    return noted_chart(request, version, drawing, lambda: footnotes(scoring), name)


def noted_chart(
    request: HttpRequest,
    version: Hashable,
    drawing: Callable[[], Draw],
    notes: Callable[[], list[str]],
    name: str,
) -> HttpResponse:
    """A downloaded chart carries the notes as a footnote. A page shows them itself."""

    def draw(axes: "Axes") -> None:
        on_a_page = request.GET.get("look", "paper") != "paper"
        (drawing() if on_a_page else marked_chart(drawing(), notes()))(axes)

    return chart_response(request, version, draw, name=name)


def score_table(scoring: ScoreContext, table: Table, format: str, name: str) -> HttpResponseBase:
    return table_response(marked_table(table, footnotes(scoring)), format, name)
