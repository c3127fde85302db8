"""Many encoded runs, laid out topic by topic for pooling and scoring."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from campaigns.storage.cache import Cache
from poolhouse_core.ranking import line_hashes, rank
from pooling.runs.encoding import NOTHING, Codes, Dictionary, EncodedRun, Encoder
from pooling.runs.segments import bounds_of, ranges, split

UNLISTED = np.iinfo(np.int32).min
NEVER = np.iinfo(np.int32).max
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
        bounds = bounds_of(self.lengths[chosen])
        return TopicRuns(self.documents, codes, bounds, self.ranked[chosen])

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


class Topics(Mapping[str, TopicRuns]):
    """Every ranking of every topic, end to end. A topic's view is made when it is first read."""

    def __init__(
        self,
        keys: Iterable[str],
        dictionary: Dictionary,
        codes: Codes,
        lengths: Codes,
        ranked: NDArray[np.bool_],
    ) -> None:
        self.dictionary, self.codes, self.ranked = dictionary, codes, ranked
        # Topics by runs.
        self.lengths = lengths
        self.numbers = {key: number for number, key in enumerate(keys)}
        self.bounds = bounds_of(lengths.sum(axis=1))
        self._views: dict[str, TopicRuns] = {}

    def __getitem__(self, key: str) -> TopicRuns:
        if key not in self._views:
            number = self.numbers[key]
            codes = self.codes[self.bounds[number] : self.bounds[number + 1]]
            bounds = bounds_of(self.lengths[number])
            self._views[key] = TopicRuns(self.dictionary[key], codes, bounds, self.ranked)
        return self._views[key]

    def __contains__(self, key: object) -> bool:
        return key in self.numbers

    def __iter__(self) -> Iterator[str]:
        return iter(self.numbers)

    def __len__(self) -> int:
        return len(self.numbers)


class RunSet:
    def __init__(self, topics: Topics) -> None:
        self.topics, self.ranked = topics, topics.ranked
        self._tops: Cache[RunSet] = Cache(size=3)

    @classmethod
    def of(
        cls, runs: Sequence[EncodedRun], dictionary: Dictionary, ranked: Sequence[bool]
    ) -> "RunSet":
        keys = sorted({topic for run in runs for topic in run})
        rankings = [run.get(key, NOTHING) for key in keys for run in runs]
        lengths = np.array(list(map(len, rankings)), np.int32).reshape(len(keys), len(runs))
        codes = np.concatenate([NOTHING, *rankings])
        return cls(Topics(keys, dictionary, codes, lengths, np.array(ranked, dtype=bool)))

    @classmethod
    def from_frames(cls, runs: Iterable[tuple[pl.DataFrame, bool]]) -> "RunSet":
        """From each run's frame of topic, document and score, and whether it is ranked."""
        encoder = Encoder()
        drafts = [(encoder.draft(rank(frame)), ranked) for frame, ranked in runs]
        encoded, dictionary = encoder.encode([draft for draft, _ in drafts])
        return cls.of(encoded, dictionary, [ranked for _, ranked in drafts])

    def __len__(self) -> int:
        return len(self.ranked)

    def __getitem__(self, topic: str) -> TopicRuns:
        """A topic that every run skipped has empty rankings."""
        if topic in self.topics:
            return self.topics[topic]
        no_documents = self.topics.dictionary.documents.clear()
        return TopicRuns(no_documents, NOTHING, np.zeros(len(self) + 1, np.int64), self.ranked)

    @property
    def nbytes(self) -> int:
        """Roughly, with what scoring keeps for each document."""
        documents = BYTES_PER_DOCUMENT * len(self.topics.dictionary.documents)
        return self.topics.codes.nbytes + self.topics.lengths.nbytes + documents

    @cached_property
    def hashes(self) -> NDArray[np.uint64]:
        """Per run. They are equal for runs with the same rankings."""
        lengths = self.topics.lengths.ravel()
        ranking = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
        position = ranges(np.zeros_like(lengths), lengths)
        lines = line_hashes(ranking // len(self), position, pl.Series(self.topics.codes))
        sums = np.zeros(len(self), np.uint64)
        np.add.at(sums, ranking % len(self), lines)
        return sums

    def lengths(self, topics: Sequence[str]) -> Codes:
        """Of each ranking, as topics by runs."""
        numbers = np.array([self.topics.numbers.get(key, -1) for key in topics], np.intp)
        lengths = np.zeros((len(topics), len(self)), np.int32)
        lengths[numbers >= 0] = self.topics.lengths[numbers[numbers >= 0]]
        return lengths

    def codes(self, topics: Sequence[str]) -> Codes:
        """These topics' rankings, end to end."""
        held = self.topics
        numbers = np.array([held.numbers[key] for key in topics if key in held.numbers], np.intp)
        spans = zip(held.bounds[numbers].tolist(), held.bounds[numbers + 1].tolist(), strict=True)
        pieces = [held.codes[start:end] for start, end in spans]
        return pieces[0] if len(pieces) == 1 else np.concatenate([NOTHING, *pieces])

    def documents(self, topics: Sequence[str]) -> tuple[pl.Series, NDArray[np.int64]]:
        """These topics' `documents` end to end, and how many each has."""
        # The dictionary also has the topics that only withdrawn runs answer.
        return self.topics.dictionary.of(
            key if key in self.topics.numbers else "" for key in topics
        )

    def top(self, depth: int) -> "RunSet":
        """Each ranking cut at this depth. The last few are kept."""
        whole = self.topics

        def cut() -> RunSet:
            lengths = np.minimum(whole.lengths, depth)
            codes = whole.codes[ranges(bounds_of(whole.lengths.ravel())[:-1], lengths.ravel())]
            return RunSet(Topics(whole, whole.dictionary, codes, lengths, self.ranked))

        return self._tops.get(depth, None, cut) if depth < whole.lengths.max(initial=0) else self

    def grades(self, qrels: pl.DataFrame, topics: Sequence[str]) -> list[Codes]:
        """For each topic, the grade of each document code, or UNLISTED."""
        if not topics:
            return []
        documents, sizes = self.documents(topics)
        numbers = np.repeat(np.arange(len(topics), dtype=np.int32), sizes)
        listed = pl.DataFrame(
            {"number": topic_numbers(qrels, topics), "document": qrels["document"]}
        )
        graded = pl.DataFrame({"number": numbers, "document": documents}).join(
            listed.with_columns(qrels["grade"].cast(pl.Int32)),
            on=["number", "document"],
            how="left",
            maintain_order="left",
        )
        return split(graded["grade"].fill_null(UNLISTED).to_numpy(), sizes)


def topic_numbers(frame: pl.DataFrame, topics: Sequence[str]) -> pl.Series:
    """Each row's place in `topics`, or null."""
    return frame["topic"].cast(pl.Enum(topics), strict=False).to_physical().cast(pl.Int32)
