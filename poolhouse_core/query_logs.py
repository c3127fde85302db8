"""Sampling the queries of a log."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from poolhouse_core.formats.records import TopicRecord
from poolhouse_core.refusal import Refusal, message

SAMPLINGS = {
    "frequency": "In proportion to frequency",
    "top": "The most frequent",
    "random": "At random",
}


def sample_queries(
    topics: Sequence[TopicRecord], size: int, by: str = "", seed: int = 0
) -> list[TopicRecord]:
    """In the log's order. By default in proportion to frequency, or at random without any."""
    has_weights = any(topic.weight is not None for topic in topics)
    by = by or "frequency"
    if by == "top" and not has_weights:
        raise Refusal(message("No query has a frequency. {Pass --by} random, or add a column."))
    if size >= len(topics):
        return list(topics)
    weights = np.array([1.0 if topic.weight is None else topic.weight for topic in topics])
    draws = 1 - np.random.default_rng(seed).random(len(topics))
    priorities = {"top": weights, "random": 1 / draws, "frequency": weights / draws}[by]
    order = np.argsort(-priorities, kind="stable")
    chosen = [topics[place] for place in np.sort(order[:size])]
    if by != "frequency" or not has_weights:
        return chosen
    # Priority sampling (Duffield, Lund and Thorup, 2007). A rare query that is drawn stands for
    # those that were not, and a frequent one must not count twice for being frequent.
    least = float(priorities[order[size]])
    return [replace(topic, weight=max(topic.weight or 0, least)) for topic in chosen]
