"""Many encoded runs, laid out topic by topic for pooling and scoring."""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from campaigns.storage.cache import Cache
from poolhouse_core.ranking import rank
from pooling.runs.encoding import Codes, Dictionary, EncodedRun, Encoder

UNLISTED = np.iinfo(np.int32).min
NEVER = np.iinfo(np.int32).max
NOTHING = np.empty(0, np.int32)
BYTES_PER_DOCUMENT = 48


@dataclass(frozen=True, eq=False)
class TopicRuns:
    """Every run's ranking for one topic."""

    # A code is a place in `documents`, which may also hold documents that no run here returned.
    documents: pl.Series
    # Run i's ranking is codes[bounds[i] : bounds[i + 1]].
    codes: Codes
    bounds: NDArray[np.int64]
    # Per run; False for a set without an order.
    ranked: NDArray[np.bool_]

    def ranking(self, run: int) -> Codes:
        return self.codes[self.bounds[run] : self.bounds[run + 1]]

    def only(self, runs: Sequence[int]) -> "TopicRuns":
        """These runs alone. The documents keep their codes."""
        if list(runs) == list(range(len(self.ranked))):
            return self
        codes = np.concatenate([NOTHING, *map(self.ranking, runs)])
        chosen = np.array(runs, dtype=np.intp)
        bounds = np.cumsum([0, *self.lengths[chosen]])
        return TopicRuns(self.documents, codes, bounds, self.ranked[chosen])

    def top(self, depth: int) -> "TopicRuns":
        lengths = np.minimum(self.lengths, depth)
        bounds = np.cumsum([0, *lengths])
        lines = np.arange(bounds[-1]) + np.repeat(self.bounds[:-1] - bounds[:-1], lengths)
        return TopicRuns(self.documents, self.codes[lines], bounds, self.ranked)

    @cached_property
    def lengths(self) -> NDArray[np.int64]:
        return self.bounds[1:] - self.bounds[:-1]

    def pooling_ranks(self) -> Codes:
        """Per line, the depth that pools it: its rank, or 0 in a set, which is pooled whole."""
        ranks = np.arange(1, len(self.codes) + 1) - np.repeat(self.bounds[:-1], self.lengths)
        return (ranks * np.repeat(self.ranked, self.lengths)).astype(np.int32)

    @cached_property
    def best_ranks(self) -> Codes:
        """Per document, the least depth that pools it, or NEVER."""
        best = np.full(len(self.documents), NEVER, np.int32)
        np.minimum.at(best, self.codes, self.pooling_ranks())
        return best


class RunSet:
    def __init__(
        self, runs: Sequence[EncodedRun], dictionary: Dictionary, ranked: Sequence[bool]
    ) -> None:
        self.ranked = np.array(ranked, dtype=bool)
        self._tops: Cache[RunSet] = Cache(size=3)
        self._absent = self._lay_out(pl.Series("document", [], pl.String), [NOTHING] * len(runs))
        self.topics = {
            topic: self._lay_out(dictionary[topic], [run.get(topic, NOTHING) for run in runs])
            for topic in sorted({topic for run in runs for topic in run})
        }

    @classmethod
    def from_frames(cls, runs: Iterable[tuple[pl.DataFrame, bool]]) -> "RunSet":
        """From each run's frame of topic, document and score, and whether it is ranked."""
        encoder = Encoder()
        drafts = [(encoder.draft(rank(frame)), ranked) for frame, ranked in runs]
        encoded, dictionary = encoder.encode([draft for draft, _ in drafts], {})
        return cls(encoded, dictionary, [ranked for _, ranked in drafts])

    def __len__(self) -> int:
        return len(self.ranked)

    def __getitem__(self, topic: str) -> TopicRuns:
        """A topic that every run skipped has empty rankings."""
        return self.topics.get(topic, self._absent)

    @cached_property
    def nbytes(self) -> int:
        """Roughly, with what scoring keeps for each document."""
        return sum(
            topic.codes.nbytes + topic.bounds.nbytes + BYTES_PER_DOCUMENT * len(topic.documents)
            for topic in self.topics.values()
        )

    def top(self, depth: int) -> "RunSet":
        """Each ranking cut at this depth. The last few are kept."""

        def cut() -> RunSet:
            top = copy(self)
            top._tops = Cache(size=3)
            top.topics = {key: topic.top(depth) for key, topic in self.topics.items()}
            return top

        return self._tops.get(depth, None, cut)

    def grades(self, qrels: pl.DataFrame, topics: Sequence[str]) -> list[Codes]:
        """For each topic, the grade of each document code, or UNLISTED."""
        if not topics:
            return []
        documents = [self[topic].documents for topic in topics]
        sizes = [len(series) for series in documents]
        pairs = pl.DataFrame(
            {
                "number": np.repeat(np.arange(len(topics), dtype=np.int32), sizes),
                "document": pl.concat(documents),
            }
        )
        listed = pl.DataFrame(
            {"number": topic_numbers(qrels, topics), "document": qrels["document"]}
        )
        graded = pairs.join(
            listed.with_columns(qrels["grade"].cast(pl.Int32)),
            on=["number", "document"],
            how="left",
            maintain_order="left",
        )
        return np.split(graded["grade"].fill_null(UNLISTED).to_numpy(), np.cumsum(sizes)[:-1])

    def _lay_out(self, documents: pl.Series, rankings: list[Codes]) -> TopicRuns:
        bounds = np.cumsum([0, *map(len, rankings)])
        return TopicRuns(documents, np.concatenate([NOTHING, *rankings]), bounds, self.ranked)


def topic_numbers(frame: pl.DataFrame, topics: Sequence[str]) -> pl.Series:
    """Each row's place in `topics`, or null."""
    return frame["topic"].cast(pl.Enum(topics), strict=False).to_physical().cast(pl.Int32)
