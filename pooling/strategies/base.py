"""The interface of pooling strategies, used in live judging and in simulations."""

import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pooling.runs.encoding import Codes
from pooling.runs.runset import TopicRuns

Flags = NDArray[np.bool_]

NO_RUN = -1

Counts = NDArray[np.int64]


class Candidates:
    """Documents are numbered from 0, in order of their best rank."""

    def __init__(self, key: str, runs: TopicRuns, depth: int) -> None:
        self.key, self.runs, self.depth = key, runs, depth
        self.run_count = len(runs.ranked)
        # Ties between runs are broken in this order. It varies by topic, so no run always wins.
        self.tie_order = (np.arange(self.run_count) + zlib.crc32(key.encode())) % self.run_count
        lengths = np.where(runs.ranked, np.minimum(runs.lengths, depth), runs.lengths)
        # Every line within the depth, run after run. Run i has bounds[i] : bounds[i + 1].
        self.bounds = np.cumsum([0, *lengths])
        self.line_run = np.repeat(np.arange(self.run_count, dtype=np.int32), lengths)
        above = np.arange(len(self.line_run)) - self.bounds[self.line_run]
        # An unranked set is pooled whole, before anything else: its rank is 0.
        self.line_rank = ((above + 1) * runs.ranked[self.line_run]).astype(np.int32)
        codes = runs.codes[runs.bounds[self.line_run] + above]
        order = np.lexsort((self.tie_order[self.line_run], self.line_rank))
        first = order[np.sort(np.unique(codes[order], return_index=True)[1])]
        # Per document: its code in `runs`, its best rank, and the run that gave it.
        self.codes = codes[first]
        self.best_ranks = self.line_rank[first]
        self.best_runs = self.line_run[first]
        self.line_document = self.numbers_of(codes)

    def __len__(self) -> int:
        return len(self.codes)

    def numbers_of(self, codes: Codes) -> Codes:
        """Each code's number here, or -1."""
        numbers = np.full(len(self.runs.documents), -1, np.int32)
        numbers[self.codes] = np.arange(len(self))
        return numbers[codes]

    def size_at(self, depth: int) -> int:
        return int(np.searchsorted(self.best_ranks, depth, side="right"))

    def ranking(self, run: int) -> Codes:
        return self.line_document[self.bounds[run] : self.bounds[run + 1]]

    @cached_property
    def ids(self) -> list[str]:
        return self.runs.documents.gather(self.codes).to_list()

    @cached_property
    def held(self) -> Flags:
        """Documents by runs: whether the run has the document within the depth."""
        held = np.zeros((len(self), self.run_count), bool)
        held[self.line_document, self.line_run] = True
        return held


class Choice(NamedTuple):
    document: int
    # The run that the document was taken from, in strategies that choose a run.
    run: int = NO_RUN


class TopicPool:
    """Which of a topic's candidates are pooled, judged and relevant so far."""

    def __init__(self, candidates: Candidates) -> None:
        self.candidates = candidates
        size = len(candidates)
        # False once a document is pooled or judged, and for one that has no text.
        self.free = np.ones(size, bool)
        self.judged = np.zeros(size, bool)
        self.relevant = np.zeros(size, bool)
        self.offered_by = np.full(size, NO_RUN, np.int32)
        # Pairs that count against the budget.
        self.spent = 0

    @property
    def left(self) -> int:
        return int(np.count_nonzero(self.free))

    def take(self, choice: Choice) -> None:
        self.free[choice.document] = False
        self.offered_by[choice.document] = choice.run
        self.spent += 1

    def learn(self, document: int, relevant: bool) -> None:
        self.free[document] = False
        self.judged[document] = True
        self.relevant[document] = relevant

    def next_of_best_run(self, priority: np.ndarray) -> Choice:
        """The first free document of the run with the highest priority that still has one."""
        candidates = self.candidates
        for run in np.lexsort((candidates.tie_order, -priority)).tolist():
            ranking = candidates.ranking(run)
            if len(free := ranking[self.free[ranking]]):
                return Choice(int(free[0]), run)
        raise LookupError("No document is left to choose.")


class Strategy(ABC):
    """Its choices must depend only on `topics`, so that any process can take over."""

    title: ClassVar[str]
    summary: ClassVar[str]
    # Whether it reads the judgments. If not, its whole pool is built at once.
    adaptive: ClassVar[bool] = True
    # Whether the judgments also decide each topic's share of the budget.
    moves_budget: ClassVar[bool] = False

    def __init__(self, topics: Sequence[TopicPool]) -> None:
        self.topics = topics

    @abstractmethod
    def choose(self, topic: TopicPool) -> Choice:
        """The next document of a topic that has a free one."""

    def allowances(self, budget: int, room: Counts) -> Counts:
        """How many more pairs each topic should get, of a budget for all, and `room` at most."""
        spent = np.array([topic.spent for topic in self.topics], np.int64)
        return share_budget(budget, spent, spent + room) - spent


BISECTION_STEPS = 48


def share_budget(
    total: int, least: Counts, most: Counts, weights: NDArray[np.float64] | float = 1.0
) -> Counts:
    """The total shared evenly, or in proportion to the weights, within each topic's bounds."""

    def shares_at(scale: float) -> Counts:
        return np.minimum(np.maximum(scale * weights, least), most).astype(np.int64)

    low, high = 0.0, float(np.max((most + 1) / weights, initial=1))
    for _ in range(BISECTION_STEPS):
        middle = (low + high) / 2
        low, high = (middle, high) if shares_at(middle).sum() <= total else (low, middle)
    shares = shares_at(low)
    rounded_up = np.flatnonzero(shares_at(high) > shares)
    shares[rounded_up[: max(total - int(shares.sum()), 0)]] += 1
    return shares


def spend(
    kind: type[Strategy],
    topics: Sequence[TopicPool],
    budget: int,
    warm_up: int = 0,
    assessor: Callable[[TopicPool, int], bool] | None = None,
) -> None:
    """Pool until `budget` pairs are spent in all. `assessor` says if a document is relevant.

    The round to depth `warm_up` comes first, and is cut short if it alone exceeds the budget.
    """

    def pool(topic: TopicPool, choice: Choice) -> None:
        topic.take(choice)
        if assessor:
            topic.learn(choice.document, assessor(topic, choice.document))

    spent = np.array([topic.spent for topic in topics], np.int64)
    round_sizes = np.maximum(spent, [topic.candidates.size_at(warm_up) for topic in topics])
    for topic, size in zip(topics, share_budget(budget, spent, round_sizes).tolist(), strict=True):
        for document in range(topic.spent, size):
            pool(topic, Choice(document))
    strategy = kind(topics)
    while (allowed := strategy.allowances(budget, np.array([each.left for each in topics]))).any():
        # A strategy that moves the budget shares it out again after each pass over the topics.
        counts = np.minimum(allowed, 1) if kind.moves_budget else allowed
        for topic, count in zip(topics, counts.tolist(), strict=True):
            for _ in range(count):
                pool(topic, strategy.choose(topic))
