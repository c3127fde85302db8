"""One run's score on each topic, against the range and the median of all runs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from evaluation.charts import style
from poolhouse_core.measures.hits import Floats

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_TOPICS = 150
GROUPS = 100


@dataclass(frozen=True)
class RangeChart:
    """Topics are drawn in the order given. Too many to tell apart are averaged in groups."""

    y_label: str
    name: str
    topics: Sequence[str]
    scores: Floats
    # The best, the median and the worst; empty if the run is drawn alone.
    all_runs: Sequence[Floats] = ()

    def __call__(self, axes: "Axes") -> None:
        count = len(self.topics)
        groups = np.array_split(np.arange(count), GROUPS if count > MOST_TOPICS else max(count, 1))
        x = np.array([group.mean() + 1 for group in groups])
        scores, *all_runs = (
            np.array([values[group].mean() for group in groups])
            for values in [self.scores, *self.all_runs]
        )
        narrow = style.is_narrow(axes)
        # In points: what each topic has of the plot's width.
        room = (210 if narrow else 350) / len(groups)
        dots: dict[str, Any] = {"linestyle": "", "clip_on": False, "in_layout": False}
        size = min(max(0.6 * room, 2.2), 5)
        [own] = axes.plot(x, scores, marker="o", color=style.ACCENT, ms=size, zorder=4, **dots)
        entries: list[tuple[Any, str]] = [(own, self.name)]
        if all_runs:
            best, median, worst = all_runs
            width = min(0.75 * room, 10)
            [ticks] = axes.plot(x, median, marker="_", color=style.INK, ms=width, mew=1.2, **dots)
            bars = axes.vlines(x, worst, best, color=style.WASH, linewidth=width, zorder=1.8)
            entries += [(ticks, "Median"), (bars, "Worst to best")]
        style.add_legend(axes, entries)
        self._label(axes, named=room >= 6.5, grouped=len(groups) < count)

    def _label(self, axes: "Axes", named: bool, grouped: bool) -> None:
        count = len(self.topics)
        order = "median" if self.all_runs else "score"
        if named:
            names = [style.label(topic, 12) for topic in self.topics]
            size = 6.5 if count > 20 else 8.5
            axes.set_xticks(range(1, count + 1), names, rotation=90, size=size)
            axes.tick_params(axis="x", length=0)
        else:
            axes.xaxis.set_major_formatter("{x:,g}")
        averaged = f" (means of {GROUPS} groups)" if grouped else ""
        # Say "rank", so that the numbers are not mistaken for topic ids.
        axes.set_xlabel(f"{'Topic,' if named else 'Topic rank'} by {order}{averaged}")
        axes.set_ylabel(style.label(self.y_label, 44))
        margin = max(0.7, count / 120)
        axes.set_xlim(1 - margin, count + margin)
        values = np.concatenate([self.scores, *self.all_runs])
        if values.min() >= 0:
            axes.set_ylim(0, 1 if values.max() <= 1 else None)
