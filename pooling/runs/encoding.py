"""Runs as integers.

A dictionary lists each topic's documents, and a document's code is its place in that list. The
lists only ever grow, so a run is encoded once and its codes stay valid.
"""

import io
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pooling.runs.segments import Offsets, bounds_of, ranges, split

Codes = NDArray[np.int32]
# For each topic, the codes of a run's documents, best first.
EncodedRun = dict[str, Codes]

NOTHING = np.empty(0, np.int32)


class Dictionary(Mapping[str, pl.Series]):
    """Each topic's documents. They lie end to end, since a series for each topic is slow."""

    def __init__(self, sizes: Mapping[str, int], documents: pl.Series) -> None:
        self.documents = documents.alias("document")
        self._numbers = {topic: number for number, topic in enumerate(sizes)}
        # The last place stands for any other topic, which has no documents.
        self._sizes = np.array([*sizes.values(), 0], np.int64)
        self._starts = bounds_of(self._sizes)

    def __getitem__(self, topic: str) -> pl.Series:
        number = self._numbers[topic]
        return self.documents.slice(self._starts[number], self._sizes[number])

    def __iter__(self) -> Iterator[str]:
        return iter(self._numbers)

    def __len__(self) -> int:
        return len(self._numbers)

    def spans(self, topics: Iterable[str]) -> tuple[Offsets, Offsets]:
        """Where each topic's documents start in `documents`, and how many they are."""
        numbers = np.array([self._numbers.get(topic, -1) for topic in topics], np.intp)
        return self._starts[:-1][numbers], self._sizes[numbers]

    def of(self, topics: Iterable[str]) -> tuple[pl.Series, Offsets]:
        """These topics' documents end to end, and how many each has."""
        starts, sizes = self.spans(topics)
        if np.array_equal(starts, bounds_of(sizes)[:-1]):
            return self.documents.head(int(sizes.sum())), sizes
        return self.documents.gather(ranges(starts, sizes)), sizes


EMPTY = Dictionary({}, pl.Series([], dtype=pl.String))


class Encoder:
    """Encodes many runs together, holding four bytes a line rather than its text."""

    def __init__(self) -> None:
        self._numbers = pl.Categorical(pl.Categories.random())
        # polars forgets a mapping once no series uses it.
        self._anchor = pl.Series([], dtype=self._numbers)

    def draft(self, ranked: pl.DataFrame) -> EncodedRun:
        """A ranked frame with temporary numbers, which `encode` turns into codes. Thread-safe."""
        numbers = self._number(ranked["document"])
        lengths, topics = ranked["topic"].rle().struct.unnest()
        return dict(zip(topics.to_list(), split(numbers, lengths.to_numpy()), strict=True))

    def encode(
        self, drafts: Sequence[EncodedRun], known: Dictionary = EMPTY
    ) -> tuple[list[EncodedRun], Dictionary]:
        """The runs in the dictionary's codes, and what the dictionary gains by them."""
        topics = list(dict.fromkeys(topic for draft in drafts for topic in draft))
        known_documents, sizes = known.of(topics)
        old = split(self._number(known_documents), sizes)
        documents = self._numbers.categories.to_series()
        code_of = np.full(len(documents), -1, dtype=np.int32)
        runs: list[EncodedRun] = [{} for _ in drafts]
        gained = {}
        for topic, before in zip(topics, old, strict=True):
            listed = before
            code_of[listed] = np.arange(len(listed))
            for draft, run in zip(drafts, runs, strict=True):
                if (numbers := draft.get(topic)) is not None:
                    new = numbers[code_of[numbers] < 0]
                    code_of[new] = np.arange(len(listed), len(listed) + len(new))
                    listed = np.concatenate([listed, new])
                    run[topic] = code_of[numbers]
            code_of[listed] = -1
            if len(added := listed[len(before) :]):
                gained[topic] = added
        gains = {topic: len(added) for topic, added in gained.items()}
        return runs, Dictionary(
            gains, documents.gather(np.concatenate([NOTHING, *gained.values()]))
        )

    def _number(self, documents: pl.Series) -> Codes:
        return documents.cast(self._numbers).to_physical().to_numpy().view(np.int32)


def merge(blocks: Iterable[Dictionary]) -> Dictionary:
    """With the topics in byte order, as they are scored."""
    blocks = [EMPTY, *blocks]
    topics = sorted({topic for block in blocks for topic in block})
    # Both by topic and block.
    starts, sizes = np.stack([block.spans(topics) for block in blocks], axis=-1)
    starts += bounds_of(np.array([len(block.documents) for block in blocks]))[:-1]
    documents = pl.concat((block.documents for block in blocks), rechunk=True)
    return Dictionary(
        dict(zip(topics, sizes.sum(axis=1).tolist(), strict=True)),
        documents.gather(ranges(starts.ravel(), sizes.ravel())),
    )


def pack_run(run: EncodedRun) -> bytes:
    """A NumPy archive of `topics` (UTF-8, one a line), their `lengths` and all `codes`."""
    codes = np.concatenate(list(run.values()))
    packed = io.BytesIO()
    np.savez(
        packed,
        topics=np.frombuffer("\n".join(run).encode(), np.uint8),
        lengths=np.array([len(ranking) for ranking in run.values()], np.int32),
        codes=codes.astype(np.min_scalar_type(codes.max())),
    )
    return packed.getvalue()


def unpack_run(data: bytes) -> EncodedRun:
    arrays = np.load(io.BytesIO(data))
    rankings = split(arrays["codes"].astype(np.int32), arrays["lengths"])
    return dict(zip(arrays["topics"].tobytes().decode().split("\n"), rankings, strict=True))


def pack_dictionary(block: Dictionary) -> bytes:
    """A Parquet table of `topic` and `document`, in code order."""
    rows = np.repeat(np.arange(len(block), dtype=np.uint32), block.spans(block)[1])
    topics = pl.Series(list(block), dtype=pl.Enum(list(block))).gather(rows)
    packed = io.BytesIO()
    frame = pl.DataFrame({"topic": topics, "document": block.documents})
    frame.write_parquet(packed, compression="zstd", compression_level=1, statistics=False)
    return packed.getvalue()


def unpack_dictionary(data: bytes) -> Dictionary:
    topics, documents = pl.read_parquet(io.BytesIO(data))
    lengths, names = topics.rle().struct.unnest()
    return Dictionary(dict(zip(names.to_list(), lengths.to_list(), strict=True)), documents)
