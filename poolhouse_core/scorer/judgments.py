"""Qrels prepared once, for any number of runs."""

from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from poolhouse_core.formats.problems import quoted
from poolhouse_core.ids.near_misses import PADDING
from poolhouse_core.measures.hits import Integers
from poolhouse_core.ranking import Numbers
from poolhouse_core.refusal import Refusal
from poolhouse_core.scorer.run import Pairs

# Rows looked up at a time: few enough to stay in the processor's cache.
BATCH = 2**16
# Two distinct pairs may share a 64-bit hash under one seed, but not under several.
SEEDS = 3
ODD_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
LAST_KEY = np.uint64(2**64 - 1)

# How many ids are enough to see how a file spells them.
SAMPLE, PADDING_SAMPLE = 1000, 200
MAX_STRATA = 100


class PairIndex:
    """A hash index of the qrels. A join would rebuild its table for every run."""

    def __init__(self, topic: Numbers, document: pl.Series, value: Integers) -> None:
        for self._seed in range(SEEDS):
            keys = self._hashed(topic, document)
            lines = np.argsort(keys)
            keys = keys[lines]
            if (keys[1:] != keys[:-1]).all():
                break
        else:
            raise ValueError("The qrels list a pair twice.")
        self._keys = np.append(keys, LAST_KEY)
        self._document = document.rechunk().gather(lines)
        self._value = value[lines]
        # Where the hashes with each prefix start: several times faster than bisecting them.
        bits = len(lines).bit_length() + 2
        self._shift = np.uint64(64 - bits)
        sizes = np.bincount(self._prefixes(keys), minlength=2**bits)
        self._starts = (np.cumsum(sizes) - sizes).astype(np.int32)

    def find(self, topic: Numbers, document: pl.Series) -> tuple[Integers, Integers]:
        """The rows whose pairs are here, in order, and the value of each."""
        found, values = [], []
        for start in range(0, len(topic), BATCH):
            documents = document.slice(start, BATCH)
            rows, lines = self._lines_of(self._hashed(topic[start : start + BATCH], documents))
            # Indexing takes a third of the time of `gather`, which starts a query.
            same = (documents[rows] == self._document[lines]).to_numpy()
            found.append(rows[same] + start)
            values.append(self._value[lines[same]])
        nothing = np.empty(0, np.int32)
        return np.concatenate([nothing, *found]), np.concatenate([nothing, *values])

    def _lines_of(self, keys: NDArray[np.uint64]) -> tuple[Integers, Integers]:
        lines = self._starts.take(self._prefixes(keys)).astype(np.intp)
        behind = np.flatnonzero(self._keys.take(lines) < keys)
        while len(behind):
            lines[behind] += 1
            behind = behind[self._keys[lines[behind]] < keys[behind]]
        rows = np.flatnonzero((self._keys.take(lines) == keys) & (lines < len(self._value)))
        return rows, lines[rows]

    def _prefixes(self, keys: NDArray[np.uint64]) -> Integers:
        return (keys >> self._shift).view(np.int64)

    def _hashed(self, topic: Numbers, document: pl.Series) -> NDArray[np.uint64]:
        # One document hashes differently under each topic, so comparing ids confirms a match.
        keys: NDArray[np.uint64] = topic.astype(np.uint64) * ODD_MULTIPLIER
        keys += document.hash(self._seed).to_numpy()
        return keys


class Judgments:
    """Each pair must occur once."""

    def __init__(
        self, pairs: Pairs, notes: Sequence[str] = (), strata: pl.Series | None = None
    ) -> None:
        self.notes = list(notes)
        # Code points sort as their UTF-8 bytes do, which is trec_eval's order of topics.
        self.topics = sorted(pairs.topics)
        self._numbers = {topic: number for number, topic in enumerate(self.topics)}
        # Per line of the qrels.
        self.topic = self.topic_numbers(pairs.topics)[pairs.topic]
        self.document = pairs.document
        self.grade = pairs.value.astype(np.int32)
        self.strata = strata
        self.cache: dict[Hashable, Any] = {}

    def topic_numbers(self, topics: Sequence[str]) -> Numbers:
        """Each topic's index in `self.topics`, or -1."""
        return np.array([self._numbers.get(topic, -1) for topic in topics], dtype=np.int32)

    @cached_property
    def stratum(self) -> Numbers | None:
        """Per line of sampled qrels, its stratum's number among those of its topic."""
        if self.strata is None:
            return None
        if self.strata.null_count():
            line = self.strata.is_null().arg_true()[0]
            raise Refusal(f"The qrels give {self._pair(line)} no stratum. Add it.")
        frame = pl.DataFrame({"topic": self.topic, "name": self.strata})
        ranks = frame.select(pl.col("name").rank("dense").over("topic").cast(pl.Int32) - 1)
        numbers = ranks.to_series().to_numpy()
        if numbers.max() >= MAX_STRATA:
            raise Refusal(
                f"Topic {quoted(self.topics[self.topic[numbers.argmax()]])} has more than "
                f"{MAX_STRATA} strata. Check the columns: topic iteration document stratum grade."
            )
        return numbers

    @cached_property
    def listed(self) -> PairIndex:
        """Finds each pair's line."""
        return PairIndex(self.topic, self.document, np.arange(len(self.grade), dtype=np.int32))

    @cached_property
    def positive(self) -> PairIndex:
        """Often a twentieth of the lines, and all that most measures read."""
        lines = np.flatnonzero(self.grade > 0)
        return PairIndex(self.topic[lines], self.document.gather(lines), lines)

    @cached_property
    def looks_padded(self) -> bool:
        return looks_padded(self.document)

    def _pair(self, line: int) -> str:
        topic = self.topics[self.topic[line]]
        return f"document {quoted(self.document[line])} of topic {quoted(topic)}"


def looks_padded(ids: pl.Series) -> bool:
    # Sorted ids come source by source, and only some sources may pad theirs.
    spread = ids[np.arange(0, len(ids), len(ids) // PADDING_SAMPLE + 1)]
    return bool(PADDING.search(" ".join(spread.to_list())))
