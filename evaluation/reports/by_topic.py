"""A run's scores topic by topic."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from evaluation.charts.ranges import RangeChart
from evaluation.charts.render import Draw
from evaluation.reports.run import FOUND, RELEVANT, RETURNED, RunReport, ScoreAmongRuns
from evaluation.scores.headings import figure
from poolhouse_core.measures import Measure
from poolhouse_core.refusal import Refusal
from poolhouse_core.statistics.samples import differences
from poolhouse_core.tables import Table

# By the name in ?sort=: the column, whether the highest comes first, and the order in words.
ORDERS = {
    "topic": ("order", False, "By topic id"),
    "relevant": ("relevant", True, "Most relevant documents first"),
    "score": ("merit", True, "Best first"),
    "worst": ("merit", False, "Worst first"),
    "median": ("median", True, "Highest median first"),
    "gain": ("difference", True, "Furthest above the median"),
    "loss": ("difference", False, "Furthest below the median"),
}
OTHER_MEASURES = ("AP", "nDCG@10", "P@10", "Judged@10")
OTHER_SET_MEASURES = ("SetF", "SetP", "SetR", "Judged")


def natural_order(topics: list[str]) -> list[int]:
    """Places in the list, such that topic 2 comes before topic 10."""
    return sorted(range(len(topics)), key=lambda place: (len(topics[place]), topics[place]))


@dataclass(frozen=True)
class ByTopic:
    report: RunReport
    measure: Measure

    @classmethod
    def chosen(cls, report: RunReport, name: str | None = None) -> "ByTopic":
        offered = {measure.name: measure for measure in report.topic_measures}
        if name and name not in offered:
            raise Refusal(f"This report has no measure {name}. Choose from: {', '.join(offered)}.")
        return cls(report, offered[name or next(iter(offered))])

    @cached_property
    def frame(self) -> pl.DataFrame:
        """One row per topic. `number` is its place in the scores."""
        report, topics = self.report, self.report.scores.topics
        among_runs = report.by_topic(self.measure)
        columns = {
            "topic": topics,
            "order": np.argsort(natural_order(topics)),
            "relevant": report.own(RELEVANT).astype(int),
            "found": report.own(FOUND).astype(int),
            "returned": report.own(RETURNED).astype(int),
            "difference": differences(among_runs.score, among_runs.median),
        }
        frame = pl.DataFrame(columns | among_runs._asdict(), nan_to_null=True)
        sign = 1 if self.measure.higher_is_better else -1
        signed = {"lead": pl.col("difference") * sign, "merit": pl.col("score") * sign}
        return frame.with_columns(**signed).with_row_index("number")

    @cached_property
    def other_measures(self) -> list[Measure]:
        names = OTHER_MEASURES if self.report.run.ranked else OTHER_SET_MEASURES
        return [m for m in self.report.topic_measures if m.name in names and m != self.measure]

    @cached_property
    def tally(self) -> dict[str, int]:
        """How many topics the run does better or worse on than the median, and the like."""
        lead = pl.col("lead")
        best = (pl.col("score") == pl.col("best")) & (pl.col("best") != pl.col("worst"))
        counts = self.frame.select(
            better=(lead > 0).sum(),
            tied=(lead == 0).sum(),
            worse=(lead < 0).sum(),
            best=best.sum(),
            skipped=(pl.col("returned") == 0).sum(),
        )
        return counts.row(0, named=True) | {"runs": self.report.run_count(self.measure)}

    @property
    def extremes(self) -> dict[str, list[dict[str, Any]]]:
        """The topics on which the run is furthest from the median."""
        rows, lead = self.frame.sort("lead", "order"), pl.col("lead")
        return {
            "Furthest ahead of the median": self.formatted(rows.filter(lead > 0).reverse().head(5)),
            "Furthest behind the median": self.formatted(rows.filter(lead < 0).head(5)),
        }

    def ordered(self, sort: str = "topic") -> pl.DataFrame:
        if sort not in ORDERS:
            raise Refusal(f"Topics cannot be sorted by {sort}. Choose from: {', '.join(ORDERS)}.")
        column, descending, _ = ORDERS[sort]
        return self.frame.sort("order").sort(
            column, descending=descending, nulls_last=True, maintain_order=True
        )

    def formatted(self, rows: pl.DataFrame) -> list[dict[str, Any]]:
        """Rows of `frame`, ready for a page."""
        titles, places = self.report.scoring.titles, 1 if self.measure.is_count else 4
        other_measures = [(measure, self.report.own(measure)) for measure in self.other_measures]
        formatted = rows.with_columns(pl.col(pl.Float64).fill_null(np.nan)).to_dicts()
        for row in formatted:
            row["title"] = titles.get(row["topic"], "")
            row["difference"] = f"{row['difference']:+,.{places}f}".replace("+nan", "–")
            row["cells"] = [
                *(figure(self.measure, row[part]) for part in ScoreAmongRuns._fields),
                row["difference"],
                f"{row['relevant']:,}",
                f"{row['found']:,}",
                *(figure(measure, values[row["number"]]) for measure, values in other_measures),
            ]
        return formatted

    def table(self, sort: str = "topic") -> Table:
        """Every measure of the report, and the best, median and worst on the chosen one."""
        rows, report = self.ordered(sort), self.report
        columns: dict[str, Iterable[object]] = {
            "topic": rows["topic"],
            "title": [report.scoring.titles.get(topic, "") for topic in rows["topic"]],
        }
        for measure in report.topic_measures:
            values = report.own(measure)[rows["number"].to_numpy()]
            columns[measure.name] = (values.astype(int) if measure.is_count else values).tolist()
        columns |= {
            f"{part}_{self.measure.name}": rows[part] for part in ScoreAmongRuns._fields[1:]
        }
        return Table(list(columns), zip(*columns.values(), strict=True))

    @property
    def drawable(self) -> bool:
        """A measure such as FalseAlarms may count no topic at all."""
        return self.frame["score"].count() > 0

    def chart(self) -> Draw:
        with_all_runs = self.report.draws_all_runs(self.measure)
        rows = self.ordered("median" if with_all_runs else "score").drop_nulls("score")
        spread = (
            [rows[part].to_numpy() for part in ScoreAmongRuns._fields[1:]] if with_all_runs else []
        )
        name, topics = self.report.run.name, rows["topic"].to_list()
        return RangeChart(self.measure.label, name, topics, rows["score"].to_numpy(), spread)
