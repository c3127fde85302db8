"""Which documents to judge, and in what order. No database."""

from poolhouse_core.refusal import Refusal
from pooling.strategies.base import Candidates, Choice, Strategy, TopicPool
from pooling.strategies.classic import ByDepth, MaxMean, MoveToFront, RankWeighted
from pooling.strategies.decisive import Decisive

__all__ = ["Candidates", "Choice", "Strategy", "TopicPool"]

BY_DEPTH = "depth"
STRATEGIES: dict[str, type[Strategy]] = {
    BY_DEPTH: ByDepth,
    "rbp": RankWeighted,
    "move-to-front": MoveToFront,
    "maxmean": MaxMean,
    "decisive": Decisive,
}


def strategy(name: str) -> type[Strategy]:
    if name not in STRATEGIES:
        raise Refusal(f"No strategy is called {name}. Choose from: {', '.join(STRATEGIES)}.")
    return STRATEGIES[name]


def adaptive_names() -> list[str]:
    return [name for name in STRATEGIES if strategy(name).adaptive]
