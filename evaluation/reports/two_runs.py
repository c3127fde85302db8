"""Two runs topic by topic, and their rankings for one topic side by side."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from campaigns.people.access import May
from evaluation.charts import style
from evaluation.scores.context import DocumentStart, ScoreContext
from evaluation.scores.gather import gather
from poolhouse_core.measures import Measure, Rankings
from poolhouse_core.measures.hits import Floats
from poolhouse_core.statistics.samples import differences
from poolhouse_core.tables import Table
from pooling.runs.encoding import Codes
from pooling.runs.runset import UNLISTED

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_BARS = 150

# Each document credited costs a copy of the ranking above it.
MOST_CREDITED = 2_000

OPENING = 140


@dataclass(frozen=True)
class TopicDifference:
    topic: str
    title: str
    score_a: float
    score_b: float
    difference: float
    # "a", "b" or "tie".
    winner: str


class TwoRuns:
    def __init__(self, scoring: ScoreContext, measure: Measure, pair: tuple[int, int]) -> None:
        scores = scoring.scores
        self.measure = measure
        self.a, self.b = (scores.runs[place] for place in pair)
        first, second = scores.per_topic[measure][list(pair)]
        counted = np.flatnonzero(~np.isnan(first - second))
        first, second = first[counted], second[counted]
        gaps = differences(first, second)
        leads = gaps if measure.higher_is_better else -gaps
        # From a's largest win to its largest loss.
        self.topics = [
            TopicDifference(
                key,
                scoring.titles.get(key, ""),
                float(first[at]),
                float(second[at]),
                float(gaps[at]),
                "a" if leads[at] > 0 else "b" if leads[at] < 0 else "tie",
            )
            for at in np.argsort(-leads, kind="stable")
            for key in [scores.topics[counted[at]]]
        ]
        self.wins, self.ties, self.losses = (
            [topic for topic in self.topics if topic.winner == winner]
            for winner in ("a", "tie", "b")
        )
        self.losses.reverse()

    def table(self) -> Table:
        names = {"a": self.a.name, "b": self.b.name, "tie": None}
        shared = self.a.name, self.b.name, self.measure.name
        columns = "topic title run_a run_b measure score_a score_b difference winner"
        return Table(
            columns.split(),
            (
                (t.topic, t.title, *shared, t.score_a, t.score_b, t.difference, names[t.winner])
                for t in self.topics
            ),
        )

    def draw(self, axes: "Axes") -> None:
        from matplotlib.ticker import MaxNLocator

        entries = []
        for run, winner, colour in (self.a, "a", style.ACCENT), (self.b, "b", style.COLOURS[1]):
            won = [(at, t.difference) for at, t in enumerate(self.topics, 1) if t.winner == winner]
            if won:
                x, y = zip(*won, strict=True)
                if len(self.topics) <= MOST_BARS:
                    drawn: object = axes.bar(x, y, color=colour)
                else:
                    drawn = axes.fill_between(x, y, step="mid", color=colour, linewidth=0)
                side = "above" if y[0] > 0 else "below"
                entries.append((drawn, f"{style.label(run.name, 22)} wins ({side})"))
        axes.axhline(0, color=style.MUTED, linewidth=0.8)
        axes.set_xlim(0.3, len(self.topics) + 0.7)
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
        axes.set_xlabel("Topics, in order of difference")
        axes.set_ylabel(style.label(f"Difference in {self.measure.label}", 44))
        if entries:
            style.add_legend(axes, entries)


@dataclass(frozen=True)
class DecidingDocument:
    code: int
    # What the document adds to the first run's score, less what it adds to the second's.
    share: float


def deciding_documents(
    measure: Measure, first: Codes, second: Codes, grade_of: Codes, qrels: Rankings
) -> list[DecidingDocument]:
    """Largest share first. `qrels` has the topic's grades and rules; its rankings are not read."""
    shares = differences(*(_credit(measure, each, grade_of, qrels) for each in (first, second)))
    codes = np.flatnonzero(np.nan_to_num(shares))
    order = np.argsort(-np.abs(shares[codes]), kind="stable")
    return [DecidingDocument(int(code), float(shares[code])) for code in codes[order]]


def _credit(measure: Measure, ranking: Codes, grade_of: Codes, qrels: Rankings) -> Floats:
    """Per document code, how far the score rises as its grade is revealed, from the top down."""
    lowest = UNLISTED + 1 if measure.reads_every_grade else min(1, qrels.threshold)
    places = np.flatnonzero(grade_of[ranking] >= lowest)[:MOST_CREDITED]
    # Copy i of the ranking knows the grades of the first i of these.
    copy, line = np.tril_indices(len(places) + 1, -1)
    copies = replace(
        qrels,
        topic=np.zeros(len(places) + 1, np.int64),
        retrieved=np.full(len(places) + 1, len(ranking)),
        ranking=copy,
        rank=places[line] + 1,
        grade=grade_of[ranking[places]][line],
    )
    credit = np.zeros(len(grade_of))
    credit[ranking[places]] = np.diff(measure.per_topic(copies))
    return credit


@dataclass(frozen=True)
class RankedDocument:
    """A document, with only what its reader may know."""

    key: str
    # None where the run did not return it.
    rank_a: int | None
    rank_b: int | None
    grade: int | None
    relevant: bool
    share: float | None
    # None where no text is stored.
    opening: DocumentStart | None


class SideBySide:
    def __init__(
        self, scoring: ScoreContext, measure: Measure, pair: tuple[int, int], topic: str
    ) -> None:
        self._scoring, self._measure, self._topic = scoring, measure, topic
        scores = scoring.scores
        self._grade_of = scores.grades[scores.topics.index(topic)]
        self._documents = scores.runset[topic].documents
        self.rankings = [scores.runset[topic].ranking(place) for place in pair]
        self._ranks = np.zeros((2, len(self._documents)), np.int32)
        for ranks, ranking in zip(self._ranks, self.rankings, strict=True):
            ranks[ranking] = np.arange(1, len(ranking) + 1)
        self._graded = scoring.access.allows(May.READ_QRELS)

    @property
    def in_both(self) -> int:
        return int(self._ranks.all(axis=0).sum())

    @cached_property
    def deciding(self) -> list[DecidingDocument]:
        """A document's share gives its grade away, so it goes with the qrels."""
        if not self._graded or self._measure.is_estimate:
            return []
        scores = self._scoring.scores
        qrels = gather(
            scores.runset,
            scores.qrels,
            [self._topic],
            threshold=scores.threshold,
            collection_size=scores.collection_size,
            grades=[self._grade_of],
        )
        first, second = self.rankings
        return deciding_documents(self._measure, first, second, self._grade_of, qrels)

    def shown(self, codes: Iterable[int], with_text: bool = True) -> list[RankedDocument]:
        codes = [int(code) for code in codes]
        keys = [self._documents[code] for code in codes]
        openings = self._scoring.openings(set(keys), OPENING) if with_text else {}
        shares = {each.code: each.share for each in self.deciding}
        rows = []
        for code, key in zip(codes, keys, strict=True):
            rank_a, rank_b = (rank or None for rank in self._ranks[:, code].tolist())
            listed = int(self._grade_of[code])
            grade = listed if self._graded and listed >= 0 else None
            relevant = grade is not None and grade >= self._scoring.scores.threshold
            rows.append(
                RankedDocument(
                    key, rank_a, rank_b, grade, relevant, shares.get(code), openings.get(key)
                )
            )
        return rows

    def table(self) -> Table:
        codes = dict.fromkeys(np.concatenate(self.rankings).tolist())
        columns = ["document", "rank_a", "rank_b"]
        if self._graded:
            columns += ["grade"] if self._measure.is_estimate else ["grade", "share_of_difference"]
        rows = (
            (each.key, each.rank_a, each.rank_b, each.grade, each.share or 0.0)[: len(columns)]
            for each in self.shown(codes, with_text=False)
        )
        return Table(columns, rows)
