"""Runs' scores with their intervals, one row per run."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from evaluation.charts import style

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# In inches. The chart grows with the runs, so that every name stays legible.
ROW_HEIGHT, MARGINS = 0.16, 1.3
MOST_ROWS = 200
# With more rows than this, the scale is at the top too.
TALL = 20
# By the verdict against the best run: the legend's words, the colour and the marker.
GROUPS = {
    "": ("Best", style.ACCENT, "D"),
    "no_difference": ("No significant difference", style.ACCENT, "o"),
    "needs_judging": ("Needs judging", style.COLOURS[1], "^"),
    "b_better": ("Behind the best", style.MUTED, "s"),
}


class IntervalRow(NamedTuple):
    name: str
    score: float
    low: float
    high: float
    verdict: str


@dataclass(frozen=True)
class IntervalChart:
    x_label: str
    rows: Sequence[IntervalRow]
    # Whether the verdicts come from a test, and so get a legend.
    tested: bool

    def __call__(self, axes: "Axes") -> None:
        rows = self.rows[:MOST_ROWS]
        figure: Any = axes.figure
        figure.set_figheight(MARGINS + ROW_HEIGHT * max(len(rows), 4))
        entries = []
        for verdict, (words, colour, marker) in GROUPS.items():
            if group := [(y, row) for y, row in enumerate(rows) if row.verdict == verdict]:
                y, scores, lows, highs = zip(
                    *((y, row.score, row.low, row.high) for y, row in group), strict=True
                )
                axes.hlines(y, lows, highs, color=colour, linewidth=1.1)
                [dots] = axes.plot(scores, y, color=colour, marker=marker, linestyle="", ms=4)
                entries.append((dots, words))
        if entries and self.tested:
            style.add_legend(axes, entries)
        self._label(axes, rows)

    def _label(self, axes: "Axes", rows: Sequence[IntervalRow]) -> None:
        longest = 20 if style.is_narrow(axes) else 36
        # Plain text is drawn in a fraction of the time that as many ticks take.
        beside = axes.get_yaxis_transform()
        for y, row in enumerate(rows):
            name = style.label(row.name, longest)
            axes.text(-0.02, y, name, transform=beside, ha="right", va="center", size=8)
        axes.hlines(range(len(rows)), 0, 1, style.RULE, transform=beside, linewidth=0.4, zorder=0)
        axes.set_yticks([])
        axes.set_ylim(max(len(rows), 1) - 0.4, -0.6)
        axes.grid(axis="x")
        axes.locator_params(axis="x", nbins=4 if style.is_narrow(axes) else 6)
        measure = style.label(self.x_label, longest)
        if len(rows) > TALL:
            axes.tick_params(axis="x", top=True, labeltop=True)
            axes.set_title(measure, size="medium")
        cut = f"\nThe first {len(rows)} of {len(self.rows):,} runs" * (len(rows) < len(self.rows))
        axes.set_xlabel(f"{measure}\nwith its 95% interval{cut}")
