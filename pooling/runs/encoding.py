"""Runs as integers.

A dictionary lists each topic's documents, and a document's code is its place in that list. The
lists only ever grow, so a run is encoded once and its codes stay valid.
"""

import io
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

Codes = NDArray[np.int32]
Dictionary = dict[str, pl.Series]
# For each topic, the codes of a run's documents, best first.
EncodedRun = dict[str, Codes]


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
        return dict(zip(topics, np.split(numbers, np.cumsum(lengths.to_numpy())[:-1]), strict=True))

    def encode(
        self, drafts: Sequence[EncodedRun], known: Dictionary
    ) -> tuple[list[EncodedRun], Dictionary]:
        """The runs in the dictionary's codes, and what the dictionary gains by them."""
        topics = list(dict.fromkeys(topic for draft in drafts for topic in draft))
        shared = {topic: known[topic] for topic in topics if topic in known}
        old = _by_topic(shared, self._number(pl.concat(shared.values()))) if shared else {}
        documents = self._numbers.categories.to_series()
        code_of = np.full(len(documents), -1, dtype=np.int32)
        runs: list[EncodedRun] = [{} for _ in drafts]
        gained = {}
        for topic in topics:
            listed = old.get(topic, np.empty(0, np.int32))
            code_of[listed] = np.arange(len(listed))
            for draft, run in zip(drafts, runs, strict=True):
                if (numbers := draft.get(topic)) is not None:
                    new = numbers[code_of[numbers] < 0]
                    code_of[new] = np.arange(len(listed), len(listed) + len(new))
                    listed = np.concatenate([listed, new])
                    run[topic] = code_of[numbers]
            code_of[listed] = -1
            if len(added := listed[len(old.get(topic, ())) :]):
                gained[topic] = documents.gather(added)
        return runs, gained

    def _number(self, documents: pl.Series) -> Codes:
        return documents.cast(self._numbers).to_physical().to_numpy().view(np.int32)


def merge(blocks: Iterable[Dictionary]) -> Dictionary:
    pieces = defaultdict(list)
    for block in blocks:
        for topic, documents in block.items():
            pieces[topic].append(documents)
    return {topic: pl.concat(series) for topic, series in pieces.items()}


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
    rankings = np.split(arrays["codes"].astype(np.int32), np.cumsum(arrays["lengths"])[:-1])
    return dict(zip(arrays["topics"].tobytes().decode().split("\n"), rankings, strict=True))


def pack_dictionary(block: Dictionary) -> bytes:
    """A Parquet table of `topic` and `document`, in code order."""
    rows = np.repeat(np.arange(len(block)), [len(documents) for documents in block.values()])
    topics = pl.Series(list(block), dtype=pl.Enum(list(block))).gather(rows)
    packed = io.BytesIO()
    frame = pl.DataFrame({"topic": topics, "document": pl.concat(block.values())})
    frame.write_parquet(packed, compression="zstd", compression_level=1, statistics=False)
    return packed.getvalue()


def unpack_dictionary(data: bytes) -> Dictionary:
    topics, documents = pl.read_parquet(io.BytesIO(data)).rechunk()
    lengths, names = topics.rle().struct.unnest()
    starts = (lengths.cum_sum() - lengths).to_list()
    return {
        name: documents.slice(start, length)
        for name, start, length in zip(names, starts, lengths, strict=True)
    }


def _by_topic(dictionary: Dictionary, numbers: Codes) -> dict[str, Codes]:
    ends = np.cumsum([len(documents) for documents in dictionary.values()])
    return dict(zip(dictionary, np.split(numbers, ends[:-1]), strict=True))
