"""A general line chart."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from evaluation.charts import style

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_MARKERS = 25


@dataclass(frozen=True)
class Line:
    """By default, a line's colour, dashes and marker follow from its position in the chart."""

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
        # The first line is the main one, so it is drawn on top.
        zorder=3 + 1 / (place + 1),
        in_layout=False,
    )
    # A little wider than the axes, so that a point on an edge is drawn whole.
    drawn.set_clip_box(TransformedBbox(Bbox.unit().padded(0.02), axes.transAxes))
    return drawn
