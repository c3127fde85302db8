"""A general line chart."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from evaluation.charts import style

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_MARKERS = 25

# What each chart has across and up.
CHARTS = {
    "trade-off": ("recall", "precision"),
    "recall": ("threshold", "recall"),
    "precision": ("threshold", "precision"),
}
LABELS = {
    "threshold": "Weight threshold (higher is less exhaustive)",
    "recall": "Recall",
    "precision": "Precision",
}
TERM_LABELS = {"words": "Words", "words+phrases": "Words and phrases", "phrases": "Phrases"}


@dataclass(frozen=True)
class Line:
    """Unless told, a line takes the colour, dashes and marker of its place in the chart."""

    label: str
    x: ArrayLike
    y: ArrayLike
    colour: str | None = None
    # As matplotlib spells them; "" for none, so that dashes="" gives a scatter plot.
    dashes: str | None = None
    marker: str | None = None
    # Each y holds from the x before it up to its own.
    steps: bool = False


@dataclass(frozen=True)
class Band:
    """A shaded range behind the lines."""

    label: str
    x: ArrayLike
    low: ArrayLike
    high: ArrayLike


@dataclass(frozen=True)
class LineChart:
    """Call it with the axes to draw it. What has no label stays out of the legend."""

    x_label: str
    y_label: str
    lines: Sequence[Line]
    bands: Sequence[Band] = ()
    x_range: tuple[float | None, float | None] = (None, None)
    y_range: tuple[float | None, float | None] = (None, None)
    log_x: bool = False
    x_ticks: Sequence[float] = ()

    def __call__(self, axes: "Axes") -> None:
        drawn = [(_plot(axes, line, place), line.label) for place, line in enumerate(self.lines)]
        for band in self.bands:
            x, low, high = map(np.asarray, (band.x, band.low, band.high))
            drawn.append(
                (axes.fill_between(x, low, high, color=style.WASH, linewidth=0), band.label)
            )
        self._lay_out_axes(axes)
        if entries := [entry for entry in drawn if entry[1]]:
            style.add_legend(axes, entries)

    def _lay_out_axes(self, axes: "Axes") -> None:
        from matplotlib.ticker import LogLocator, NullLocator

        if self.log_x:
            axes.set_xscale("log")
            steps = (1,) if style.is_narrow(axes) else (1, 2, 5)
            axes.xaxis.set_major_locator(LogLocator(subs=steps))
            axes.xaxis.set_minor_locator(NullLocator())
            axes.xaxis.set_major_formatter("{x:,g}")
        if self.x_ticks:
            axes.set_xticks(self.x_ticks)
        axes.set_xlabel(style.label(self.x_label, 60))
        axes.set_ylabel(style.label(self.y_label, 44))
        axes.set_xlim(*self.x_range)
        axes.set_ylim(*self.y_range)


def _plot(axes: "Axes", line: Line, place: int) -> Any:
    from matplotlib.transforms import Bbox, TransformedBbox

    dashes, marker = line.dashes, line.marker
    if dashes is None:
        dashes = style.DASHES[place % len(style.DASHES)]
    if marker is None:
        crowded = dashes and np.size(line.x) > MOST_MARKERS
        marker = "" if crowded else style.MARKERS[place % len(style.MARKERS)]
    [drawn] = axes.plot(
        line.x,
        line.y,
        color=line.colour or style.COLOURS[place % len(style.COLOURS)],
        linestyle=dashes,
        marker=marker,
        drawstyle="steps-pre" if line.steps else "default",
        # The first line is the subject, so it lies on top.
        zorder=3 + 1 / (place + 1),
        in_layout=False,
    )
    # A little wider than the axes, so that a point on an edge is drawn whole.
    drawn.set_clip_box(TransformedBbox(Bbox.unit().padded(0.02), axes.transAxes))
    return drawn


def sweep_chart(points: Sequence[Mapping[str, Any]], name: str) -> LineChart:
    across, up = CHARTS[name]
    lines = []
    for terms, group in groupby(points, itemgetter("terms")):
        x, y = zip(*map(itemgetter(across, up), group), strict=True)
        lines.append(Line(TERM_LABELS[terms], x, y))
    return LineChart(LABELS[across], LABELS[up], lines, x_range=(0, None), y_range=(0, None))
