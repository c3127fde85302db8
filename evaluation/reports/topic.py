"""One run's ranking for one topic, against the qrels."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from assessments.models import OfficialGrade, QueueItem
from campaigns.people.access import May
from evaluation.charts import style
from evaluation.charts.lines import Line, LineChart
from evaluation.charts.render import Draw
from evaluation.reports.curves import ReportTable
from evaluation.reports.run import CURVE, RunReport
from evaluation.scores.gather import gather
from poolhouse_core.measures import Rankings
from poolhouse_core.measures.families.interpolated import ELEVEN_LEVELS
from poolhouse_core.measures.hits import Floats, ratio
from pooling.runs.encoding import Dictionary
from pooling.runs.runset import RunSet

OPENING = 300

HEADINGS = {
    "rank": "Rank",
    "recall": "Recall",
    "precision": "Precision",
    "interpolated": "Interpolated",
}


class Sawtooth(NamedTuple):
    """One value per rank."""

    precision: Floats
    recall: Floats
    # The highest precision at this rank's recall or more.
    interpolated: Floats


def sawtooth(ranking: Rankings) -> Sawtooth:
    [retrieved] = ranking.retrieved
    ranks = np.arange(1, retrieved + 1)
    found = np.searchsorted(ranking.relevant.rank, ranks, side="right")
    precision = found / ranks
    best_from = np.maximum.accumulate(precision[::-1])[::-1]
    recall = ratio(found, np.repeat(ranking.relevant_in_qrels, retrieved))
    return Sawtooth(precision, recall, best_from[np.searchsorted(found, found)])


@dataclass(frozen=True)
class TopicReport:
    report: RunReport
    key: str

    @cached_property
    def number(self) -> int | None:
        """The topic's place in the scores, if it has any."""
        topics = self.report.scores.topics
        return topics.index(self.key) if self.key in topics else None

    @property
    def shows_grades(self) -> bool:
        """Even without ids, grades by rank tell whoever holds the run what the qrels say."""
        return self.number is not None and self.report.scoring.access.allows(May.READ_QRELS)

    @property
    def shows_documents(self) -> bool:
        return self.report.scoring.access.allows(May.READ_RANKINGS)

    @cached_property
    def qrels(self) -> pl.DataFrame:
        return self.report.scores.qrels.filter(topic=self.key)

    @cached_property
    def documents(self) -> pl.Series:
        runs = self.report.scores.runset[self.key]
        return runs.documents.gather(runs.ranking(self.report.place)).alias("document")

    @cached_property
    def rankings(self) -> Rankings:
        """What the measures read: this one ranking."""
        scores, place = self.report.scores, self.report.place
        runs = scores.runset[self.key]
        dictionary = Dictionary({self.key: len(runs.documents)}, runs.documents)
        alone = RunSet.of([{self.key: runs.ranking(place)}], dictionary, [True])
        size = scores.collection_size
        return gather(
            alone, self.qrels, [self.key], threshold=scores.threshold, collection_size=size
        )

    @cached_property
    def ranking(self) -> pl.DataFrame:
        """One row per document returned, with only the columns that the reader may see."""
        frame = self.documents.to_frame()
        if self.shows_grades:
            frame = frame.join(self._graded, on="document", how="left", maintain_order="left")
            frame = frame.with_columns(
                pl.col("relevant", "model_label", "outdated").fill_null(False)
            )
        if self.report.run.ranked:
            frame = frame.with_row_index("rank", 1)
            if self.shows_grades:
                frame = frame.hstack(pl.DataFrame(sawtooth(self.rankings)._asdict()))
        return frame if self.shows_documents else frame.drop("document")

    @cached_property
    def missed(self) -> pl.DataFrame:
        """The relevant documents not returned, those that most other runs found first."""
        runs = self.report.scores.runset[self.key]
        finders = np.bincount(runs.codes, minlength=len(runs.documents))
        return (
            self._graded.filter("relevant")
            .join(self.documents.to_frame(), on="document", how="anti")
            .join(
                pl.DataFrame({"document": runs.documents, "found_by": finders}), "document", "left"
            )
            .with_columns(pl.col("found_by").fill_null(0))
            .sort("found_by", "grade", "document", descending=[True, True, False])
        )

    @property
    def _graded(self) -> pl.DataFrame:
        return self.qrels.select(
            "document",
            "grade",
            relevant=pl.col("grade") >= self.report.scores.threshold,
            model_label=pl.col("basis") == OfficialGrade.Basis.MODEL.value,
            outdated="outdated",
        )


def document_rows(topic: TopicReport, frame: pl.DataFrame) -> list[dict[str, Any]]:
    """`frame` is one page of the ranking or of the documents missed."""
    scoring, rows = topic.report.scoring, frame.to_dicts()
    keys = frame["document"].to_list() if topic.shows_documents else []
    openings = scoring.openings(set(keys), OPENING)
    names = scoring.grade_names
    unjudgeable = _unjudgeable(topic, keys)
    for row in rows:
        key, grade = row.get("document"), row.get("grade")
        row["opening"] = openings.get(key or "")
        row["judged"] = grade is not None and grade >= 0
        if row["judged"]:
            row["grade_name"] = names.get(row["grade"], f"Grade {grade}")
        else:
            row["grade_name"] = "Cannot judge" if key in unjudgeable else "Unjudged"
    return rows


def _unjudgeable(topic: TopicReport, keys: list[str]) -> set[str]:
    """The qrels leave these out, so only organizers reading live scores are told."""
    scoring = topic.report.scoring
    if scoring.release or not scoring.access.allows(May.ORGANIZE):
        return set()
    items = QueueItem.objects.filter(
        topic__campaign=scoring.access.campaign,
        topic__key=topic.key,
        document__in=keys,
        state=QueueItem.State.UNJUDGEABLE,
    )
    return set(items.values_list("document", flat=True))


def sawtooth_table(topic: TopicReport) -> ReportTable:
    """One row per relevant document returned: the peaks of the curve."""
    rows = topic.ranking.filter("relevant").select(*HEADINGS).rows()
    return ReportTable("At each relevant document", HEADINGS, rows)


def sawtooth_chart(topic: TopicReport) -> Draw:
    peaks = topic.ranking.filter("relevant")
    recall, best = peaks["recall"].to_list(), peaks["interpolated"].to_list()
    # Recall that the run never reaches has a precision of 0.
    if not recall or recall[-1] < 1:
        recall, best = [*recall, 1], [*best, 0]
    levels = [measure.per_topic(topic.rankings)[0] for measure in CURVE]
    above = style.COLOURS[1]
    lines = [
        Line("At each rank", topic.ranking["recall"], topic.ranking["precision"], marker=""),
        Line("Interpolated", [0, *recall], [best[0], *best], above, "--", "", steps=True),
        Line("11 levels", ELEVEN_LEVELS, levels, above, "", "s"),
    ]
    return LineChart("Recall", "Precision", lines, x_range=(0, 1), y_range=(0, 1))
