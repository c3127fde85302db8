"""A run's averaged curves, and what it returns on topics with no relevant document."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from evaluation.charts import style
from evaluation.charts.lines import Band, Line, LineChart
from evaluation.charts.render import Draw
from evaluation.reports.by_topic import natural_order
from evaluation.reports.run import (
    AP,
    CURVE,
    CUTOFFS,
    FALSE_ALARM_RATE,
    FALSE_ALARMS,
    PRECISIONS,
    RECALLS,
    REGIONS,
    RETURNED,
    MeasureRow,
    RunReport,
    ScoreAmongRuns,
)
from poolhouse_core.figures import score
from poolhouse_core.measures.families.interpolated import ELEVEN_LEVELS
from poolhouse_core.tables import Table

if TYPE_CHECKING:
    from matplotlib.axes import Axes

ROWS_SHOWN = 200

SCORE_HEADINGS = {"precision": "This run", "best": "Best", "median": "Median", "worst": "Worst"}
REGION_NAMES = ("Low (0 to 0.3)", "Middle (0.4 to 0.6)", "High (0.7 to 1)", "All 11 levels")
# Halfway between the last level of one region and the first of the next.
REGION_EDGES = (0, 0.35, 0.65, 1)


@dataclass(frozen=True)
class ReportTable:
    title: str
    # From a column's name in files to its heading on a page.
    headings: Mapping[str, str]
    rows: Sequence[Sequence[Any]]

    @property
    def table(self) -> Table:
        return Table(list(self.headings), self.rows)

    @property
    def formatted(self) -> list[list[str]]:
        """The first cell names its row; the others are counts or scores."""
        return [
            [f"{name}", *(f"{cell:,}" if isinstance(cell, int) else score(cell) for cell in cells)]
            for name, *cells in self.rows[:ROWS_SHOWN]
        ]

    @property
    def rows_omitted(self) -> int:
        return max(len(self.rows) - ROWS_SHOWN, 0)


def curve_table(report: RunReport) -> ReportTable:
    rows = [[x, *report.overall(each)] for x, each in zip(ELEVEN_LEVELS, CURVE, strict=True)]
    return ReportTable("Interpolated precision", {"recall": "Recall"} | SCORE_HEADINGS, rows)


def regions_table(report: RunReport) -> ReportTable:
    rows = [[name, *report.overall(each)] for name, each in zip(REGION_NAMES, REGIONS, strict=True)]
    return ReportTable("Precision by recall region", {"region": "Recall"} | SCORE_HEADINGS, rows)


def curve_chart(report: RunReport) -> Draw:
    curve = ScoreAmongRuns(*np.array([report.overall(measure) for measure in CURVE]).T)
    lines, bands = [Line(report.run.name, ELEVEN_LEVELS, curve.score)], []
    if report.draws_all_runs(AP):
        lines.append(Line("Median", ELEVEN_LEVELS, curve.median, style.MUTED, marker=""))
        bands.append(Band("Worst to best", ELEVEN_LEVELS, curve.worst, curve.best))
    chart = LineChart("Recall", "Interpolated precision", lines, bands, (0, 1), (0, 1))
    means = [report.overall(measure).score for measure in REGIONS]

    def draw(axes: "Axes") -> None:
        chart(axes)
        for edge in REGION_EDGES[1:-1]:
            axes.axvline(edge, color=style.MUTED, linewidth=0.7, linestyle=":")
        for place, name in enumerate(["Low", "Middle", "High"]):
            words = f"{name}{'' if style.is_narrow(axes) else ' recall'}: {means[place]:.3f}"
            middle = sum(REGION_EDGES[place : place + 2]) / 2
            axes.text(middle, 1.03, words, ha="center", color=style.MUTED, size="small")

    return draw


def cutoffs_table(report: RunReport) -> ReportTable:
    """Down to the first cut-off that holds the run's longest ranking."""
    count = max(bisect_left(CUTOFFS, report.own(RETURNED).max()) + 1, 2)
    rows = []
    for cutoff, *measures in list(zip(CUTOFFS, PRECISIONS, RECALLS, strict=True))[:count]:
        precision, recall = map(report.overall, measures)
        rows.append([cutoff, precision.score, recall.score, precision.median, recall.median])
    headings = {
        "cutoff": "Cut-off",
        "precision": "Precision",
        "recall": "Recall",
        "median_precision": "Median precision",
        "median_recall": "Median recall",
    }
    return ReportTable("Precision and recall by cut-off", headings, rows)


def cutoffs_chart(report: RunReport) -> Draw:
    cutoffs, precision, recall, *medians = np.array(cutoffs_table(report).rows).T
    first, second = style.COLOURS[:2]
    lines = [
        Line("Precision", cutoffs, precision, first, "-"),
        Line("Recall", cutoffs, recall, second, "-"),
    ]
    if report.draws_all_runs(AP):
        lines.append(Line("Median precision", cutoffs, medians[0], first, "--", ""))
        lines.append(Line("Median recall", cutoffs, medians[1], second, ":", ""))
    return LineChart(
        "Cut-off (documents, log scale)",
        "Mean over topics",
        lines,
        x_range=(1, cutoffs[-1]),
        y_range=(0, 1),
        log_x=True,
    )


def false_alarm_rows(report: RunReport) -> list[MeasureRow]:
    return [
        MeasureRow(measure, measure.family.title, report.overall(measure))
        for measure in (FALSE_ALARM_RATE, FALSE_ALARMS)
    ]


def false_alarms_table(report: RunReport) -> ReportTable:
    """A row for each such topic, those with the most documents returned first."""
    topics, returned = report.scores.topics, report.own(FALSE_ALARMS)
    without_relevant = [
        number for number in natural_order(topics) if not np.isnan(returned[number])
    ]
    rows = [(topics[number], int(returned[number])) for number in without_relevant]
    rows.sort(key=lambda row: -row[1])
    return ReportTable("False alarms by topic", {"topic": "Topic", "returned": "Returned"}, rows)
