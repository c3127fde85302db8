"""A run's measures, over all topics or for one."""

import math
from dataclasses import dataclass

from evaluation.headings import figure, heading
from evaluation.measures import Measure
from evaluation.reports.run import RunReport, Standing
from evaluation.statistics.intervals import bounded_intervals
from evaluation.tables import Table


@dataclass(frozen=True)
class MeasureRow:
    measure: Measure
    heading: str
    standing: Standing
    interval: tuple[float, float] = (math.nan, math.nan)

    @property
    def cells(self) -> list[str]:
        return self.standing.written(self.measure)

    @property
    def written_interval(self) -> str:
        ends = [figure(self.measure, end) for end in self.interval]
        return "" if math.isnan(self.interval[0]) else " to ".join(ends)


def overall_rows(report: RunReport) -> list[MeasureRow]:
    rows = []
    for measure in report.measures:
        interval = math.nan, math.nan
        if not measure.is_count:
            every_run = report.viewing.scores.per_topic[measure]
            [low], [high] = bounded_intervals(measure, report.own(measure)[None], every_run)
            interval = float(low), float(high)
        rows.append(MeasureRow(measure, heading(measure), report.overall(measure), interval))
    return rows


def topic_rows(report: RunReport, number: int) -> list[MeasureRow]:
    return [
        MeasureRow(measure, measure.label, report.on_topic(measure, number))
        for measure in report.topic_measures
    ]


def overall_table(report: RunReport) -> Table:
    rows = [[row.measure.name, *row.standing, *row.interval] for row in overall_rows(report)]
    return Table(["measure", *Standing._fields, "interval_low", "interval_high"], rows)


def topic_table(report: RunReport, number: int) -> Table:
    rows = [[row.measure.name, *row.standing] for row in topic_rows(report, number)]
    return Table(["measure", *Standing._fields], rows)
