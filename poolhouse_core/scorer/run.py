"""The scorer's input and output for one run."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress, repeat
from typing import Any, Self, TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from poolhouse_core.formats.pairs import PAIR, repeated
from poolhouse_core.formats.problems import quoted
from poolhouse_core.measures import Measure, parse_measure
from poolhouse_core.measures.hits import Floats
from poolhouse_core.measures.rankings import Rankings
from poolhouse_core.ranking import Numbers, number_topics
from poolhouse_core.refusal import Refusal

# Threads often wait for polars, so four keep two cores busy. More only queue for the interpreter.
MAX_THREADS = 4
ROWS_IN_MEMORY = 16_000_000


@dataclass(frozen=True, eq=False)
class Pairs:
    """Rows that each give a document of a topic a number: its score, or its grade."""

    topics: list[str]
    # Per row. `topic` is an index into `topics`.
    topic: Numbers
    document: pl.Series
    value: NDArray[np.float64]

    @classmethod
    def of(cls, frame: pl.DataFrame, column: str) -> Self:
        topics, topic = number_topics(frame["topic"])
        value = frame[column].cast(pl.Float64).to_numpy()
        return cls(topics.to_list(), topic, frame["document"], value)

    def without_empty_topics(self) -> Self:
        kept = np.bincount(self.topic, minlength=len(self.topics)) > 0
        numbers = np.cumsum(kept, dtype=np.int32) - 1
        topics = list(compress(self.topics, kept.tolist()))
        return replace(self, topics=topics, topic=numbers[self.topic])

    def require(self, valid: NDArray[np.bool_], source: str, problem: str) -> None:
        if not valid.all():
            row = int(valid.argmin())
            document, topic = quoted(self.document[row]), quoted(self.topics[self.topic[row]])
            raise Refusal(f"{source}: document {document} of topic {topic} {problem}")

    def require_unique(self, source: str) -> Self:
        frame = pl.DataFrame({"topic": self.topic, "document": self.document})
        if repeated(frame, PAIR).height:
            self.require(frame.is_unique().to_numpy(), source, "occurs twice. Keep one.")
        return self


@dataclass(frozen=True, eq=False)
class RunInput:
    pairs: Pairs
    # From the shortest to the most specific: its tag, its file's stem, its path.
    names: tuple[str, ...]
    ranked: bool = True
    notes: list[str] = field(default_factory=list)

    @property
    def source(self) -> str:
        return self.names[-1]


# Runs are loaded on demand, so that few runs are in memory at a time.
Loader = Callable[[], Iterable[RunInput]]
T = TypeVar("T")


def map_runs(work: Callable[[RunInput], T], loaders: Sequence[Loader]) -> list[T]:
    """The result of `work` on every run, in order. It stops at the first refusal."""

    def load_and_work(load: Loader) -> tuple[list[T], int]:
        runs = list(load())
        return [work(run) for run in runs], sum(len(run.pairs.topic) for run in runs)

    # The first run shows how large they are, and so how many can be in memory together.
    results, rows = load_and_work(loaders[0])
    if len(loaders) > 1:
        count = max(1, min(MAX_THREADS, ROWS_IN_MEMORY // max(rows, 1)))
        with ThreadPoolExecutor(count) as threads:
            for more, _ in threads.map(load_and_work, loaders[1:]):
                results += more
    return results


def distinct_names(candidates: Sequence[tuple[str, ...]]) -> list[str]:
    """For each run, the first of its names that no other run has. Many runs share one tag."""
    uses = Counter(name for names in candidates for name in set(names))
    return [
        next((name for name in names if uses[name] == 1), f"{names[-1]} ({place})")
        for place, names in enumerate(candidates, 1)
    ]


class ByMeasure(dict[str, float]):
    """Keyed by the names asked for. Any other spelling of one finds it too: P_10 for P@10."""

    def __missing__(self, name: str) -> float:
        try:
            meaning = parse_measure(str(name)).meaning
        except Refusal:
            meaning = None
        for key, value in self.items():
            if parse_measure(key).meaning == meaning:
                return value
        raise KeyError(f"{name} is not among the measures here: {', '.join(self)}")


@dataclass(frozen=True, eq=False, kw_only=True)
class RunScores:
    name: str
    # Other names that the run could go by, the last being where it came from.
    names: tuple[str, ...] = field(repr=False)
    # In byte order. `answered`, `values` and `relstrings` follow it.
    topics: list[str] = field(repr=False)
    answered: NDArray[np.bool_] = field(repr=False)
    values: dict[Measure, Floats] = field(repr=False)
    relstrings: list[str] = field(repr=False)
    top: Rankings | None = field(default=None, repr=False)
    top_hash: int = field(default=0, repr=False)
    # Notes say how the run was read; warnings, where it does not fit the qrels.
    notes: list[str]
    warnings: list[str]

    @cached_property
    def means(self) -> dict[str, float]:
        """Each measure over all topics. As in trec_eval, counts are summed instead."""
        return ByMeasure(
            (measure.name, _plain(measure, measure.summarize(values)))
            for measure, values in self.values.items()
        )

    @cached_property
    def per_topic(self) -> dict[str, dict[str, float]]:
        """{topic: {measure: value}}, the shape that pytrec_eval returns."""
        names = [measure.name for measure in self.values]
        columns = [_plain(measure, values) for measure, values in self.values.items()]
        rows = map(ByMeasure, map(zip, repeat(names), zip(*columns, strict=True)))
        return dict(zip(self.topics, rows, strict=False))


def _plain(measure: Measure, values: Floats) -> Any:
    """As Python's own numbers, and whole ones for a count."""
    return (values.astype(np.int64) if measure.is_whole else values).tolist()
