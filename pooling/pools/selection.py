"""A pool's specification, and the pairs that it selects. Nothing is stored here."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from poolhouse_core.refusal import Refusal
from pooling.runs.encoding import Codes
from pooling.runs.runset import TopicRuns
from pooling.strategies import BY_DEPTH, Candidates, TopicPool, strategy
from pooling.strategies.base import share_budget, spend

MAX_DEPTH = 1_000_000
MAX_BUDGET = 10**9
MAX_RUNS_PER_TEAM = 10_000

USUAL_DEPTH = 100
# By default the warm-up goes as deep as this share of the budget allows, within these depths.
WARM_UP_SHARE, MIN_WARM_UP, MAX_WARM_UP = 1 / 3, 1, 10
Topics = Mapping[str, TopicRuns]
# Given a depth: per topic and document code, whether an assessor could be shown the document.
Readable = Callable[[int], Mapping[str, NDArray[np.bool_]]]


@dataclass(frozen=True)
class PoolSpec:
    strategy: str = BY_DEPTH
    # With a budget, how deep the strategy may go.
    depth: int | None = None
    # Judgments for the whole campaign.
    budget: int | None = None
    # Judgments per pair. Stored jobs have this name in their arguments.
    judgments_a_pair: float = 1
    warm_up: int | None = None
    per_topic: bool = False
    runs_per_team: int | None = None

    def __post_init__(self) -> None:
        title = strategy(self.strategy).title
        if self.depth is not None and not 1 <= self.depth <= MAX_DEPTH:
            raise Refusal(f"The depth must be from 1 to {MAX_DEPTH:,}.")
        if self.runs_per_team is not None and not 1 <= self.runs_per_team <= MAX_RUNS_PER_TEAM:
            raise Refusal(f"Pool from 1 to {MAX_RUNS_PER_TEAM:,} runs of each team.")
        if self.budget is None:
            if self.strategy != BY_DEPTH:
                raise Refusal(f"{title} needs a budget, in judgments or hours.")
            if self.depth is None:
                raise Refusal("Give a depth, or a budget in judgments or hours.")
        elif not 1 <= self.budget <= MAX_BUDGET:
            raise Refusal(f"The budget must come to between 1 and {MAX_BUDGET:,} judgments.")
        if self.per_topic and (self.budget is None or self.strategy != BY_DEPTH):
            raise Refusal("A depth for each topic needs a budget and the fixed-depth strategy.")
        if self.warm_up is not None and self.strategy == BY_DEPTH:
            raise Refusal("A fixed-depth pool has no warm-up. Leave it out, or change strategy.")
        if not 0 <= (self.warm_up or 0) <= (self.depth or MAX_DEPTH):
            raise Refusal("The warm-up must be from 0 to the pool's depth.")

    @property
    def pairs(self) -> int:
        return pairs_within(self.budget or MAX_BUDGET, self.judgments_a_pair)


def pairs_within(budget: int, judgments_per_pair: float) -> int:
    return int(round(budget / judgments_per_pair, 6))


@dataclass(frozen=True)
class Selection:
    depth: int
    warm_up: int
    # Per topic: the depth to which every run is pooled, and the codes of all that is pooled.
    whole_depths: dict[str, int]
    codes: dict[str, Codes]
    # The number of pairs once an adaptive strategy has finished.
    final_size: int

    @property
    def size(self) -> int:
        return sum(map(len, self.codes.values()))


def select(spec: PoolSpec, topics: Topics, readable: Readable | None = None) -> Selection:
    """An adaptive strategy spends its budget only on what is `readable`."""
    if spec.strategy == BY_DEPTH:
        return _by_depth(spec, topics)
    return _by_strategy(spec, topics, readable)


def _by_depth(spec: PoolSpec, topics: Topics) -> Selection:
    if spec.budget is None and spec.depth:
        depths = dict.fromkeys(topics, spec.depth)
    else:
        depths = _fitting_depths(spec, topics)
    codes = {key: _within(topics[key], depth) for key, depth in depths.items()}
    return Selection(max(depths.values()), 0, depths, codes, sum(map(len, codes.values())))


def _fitting_depths(spec: PoolSpec, topics: Topics) -> dict[str, int]:
    firsts = sum(len(_within(topic, 1)) for topic in topics.values())
    _require_budget(spec, firsts, "Depth 1", "Raise the budget, or pool fewer runs per team.")
    deepest = spec.depth or MAX_DEPTH
    ranks = {key: topic.best_ranks[_within(topic, deepest)] for key, topic in topics.items()}
    if not spec.per_topic:
        return dict.fromkeys(topics, _fit(np.concatenate(list(ranks.values())), spec.pairs))
    least = np.array([np.count_nonzero(each <= 1) for each in ranks.values()])
    shares = share_budget(spec.pairs, least, np.array(list(map(len, ranks.values()))))
    return {key: _fit(ranks[key], share) for key, share in zip(ranks, shares.tolist(), strict=True)}


def _by_strategy(spec: PoolSpec, topics: Topics, readable: Readable | None) -> Selection:
    kind, warm_up = strategy(spec.strategy), spec.warm_up
    depth = spec.depth or max(USUAL_DEPTH, warm_up or 0)
    ranks = np.concatenate([topic.best_ranks[_within(topic, depth)] for topic in topics.values()])
    if warm_up is None and kind.adaptive:
        fitting = _fit(ranks, int(spec.pairs * WARM_UP_SHARE))
        warm_up = min(max(fitting, MIN_WARM_UP), MAX_WARM_UP)
    warm_up = warm_up or 0
    what = f"The warm-up to depth {warm_up}" if warm_up else "Pooling the unranked sets whole"
    fix = "Raise the budget, or lower the warm-up." if warm_up else "Raise the budget."
    codes = {key: _within(topic, warm_up) for key, topic in topics.items()}
    size, available = sum(map(len, codes.values())), len(ranks)
    if kind.adaptive and readable:
        flags = readable(depth)
        codes = {key: each[flags[key][each]] for key, each in codes.items()}
        # Before any document is stored, the plan is for when they all are.
        if any(each.any() for each in flags.values()):
            size = sum(map(len, codes.values()))
            available = sum(int(flags[key][_within(t, depth)].sum()) for key, t in topics.items())
    _require_budget(spec, size, what, fix)
    if not kind.adaptive:
        states = [TopicPool(Candidates(key, topic, depth)) for key, topic in topics.items()]
        spend(kind, states, spec.pairs, warm_up)
        codes = {each.candidates.key: each.candidates.codes[~each.free] for each in states}
    whole = dict.fromkeys(topics, warm_up)
    return Selection(depth, warm_up, whole, codes, min(spec.pairs, available))


def _within(topic: TopicRuns, depth: int) -> Codes:
    return np.flatnonzero(topic.best_ranks <= depth).astype(np.int32)


def _fit(ranks: Codes, pairs: int) -> int:
    """The greatest depth that pools at most this many of the documents with these best ranks."""
    if pairs >= len(ranks):
        return int(ranks.max(initial=1))
    return int(np.partition(ranks, pairs)[pairs]) - 1


def _require_budget(spec: PoolSpec, size: int, what: str, fix: str) -> None:
    if size > spec.pairs:
        needed = round(size * spec.judgments_a_pair)
        raise Refusal(
            f"{what} takes {needed:,} judgments, and the budget is {spec.budget:,}. {fix}"
        )
