"""One run's ranking for one topic, against the qrels."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from assessments.models import OfficialGrade
from campaigns.access import May
from evaluation.gather import gather
from evaluation.measures import Rankings
from evaluation.measures.sawtooth import sawtooth
from evaluation.reports.run import RunReport
from pooling.runset import RunSet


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
        return self.number is not None and self.report.viewing.access.allows(May.READ_QRELS)

    @property
    def shows_documents(self) -> bool:
        return self.report.viewing.access.allows(May.READ_RANKINGS)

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
        alone = RunSet([{self.key: runs.ranking(place)}], {self.key: runs.documents}, [True])
        size = scores.collection_size
        return gather(
            alone, self.qrels, [self.key], threshold=scores.threshold, collection_size=size
        )

    @cached_property
    def ranking(self) -> pl.DataFrame:
        """A row a document returned, with only the columns that the reader may see."""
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
