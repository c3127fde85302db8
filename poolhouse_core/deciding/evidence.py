"""The pairs that the runs' scores depend on, and what is known of each."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from poolhouse_core.deciding.weights import Weighting
from poolhouse_core.measures.hits import Floats, Integers
from poolhouse_core.refusal import Refusal

MAX_RUNS = 10
PAIR = ["topic", "document"]
Flags = NDArray[np.bool_]


@dataclass(frozen=True, eq=False, kw_only=True)
class Evidence:
    weighting: Weighting
    # Per topic, its share of the mean.
    shares: Floats
    # The gains that a pair can have, ascending.
    levels: Floats
    # Topic and document, sorted. The arrays below follow these rows.
    pairs: pl.DataFrame
    topic: Integers
    # Runs by pairs: the weight of the pair's rank, or 0.
    weights: Floats
    # NaN for a pair that has none.
    gain: Floats
    label: Floats

    @classmethod
    def of(
        cls,
        weighting: Weighting,
        runs: Sequence[pl.DataFrame],
        topic_weights: Mapping[str, float],
        scale: Collection[int],
        pool: pl.DataFrame,
    ) -> Self:
        """With nothing judged or labelled. Each run has topic, document and position.

        The pool's pairs count only where the measure divides by the topic's best gains.
        """
        topics = sorted(topic_weights)
        counts = pl.col("topic").is_in(topics)
        tops = [_plain(run.filter(pl.col("position") <= weighting.depth)) for run in runs]
        parts = tops if weighting.of_ideal is None else [*tops, _plain(pool)]
        pairs = pl.concat(part.select(PAIR) for part in parts).filter(counts).unique().sort(PAIR)
        of_position = np.append(0.0, weighting.of_ranks)
        positions = [np.nan_to_num(look_up(pairs, top, "position")).astype(int) for top in tops]
        shares = np.array([topic_weights[topic] for topic in topics], dtype=np.float64)
        return cls(
            weighting=weighting,
            shares=shares / shares.sum(),
            levels=np.unique(np.append(0.0, weighting.gain(np.array(list(scale), dtype=int)))),
            pairs=pairs,
            topic=pairs["topic"].cast(pl.Enum(topics)).to_physical().to_numpy().astype(np.intp),
            weights=of_position[np.array(positions)],
            gain=np.full(pairs.height, np.nan),
            label=np.full(pairs.height, np.nan),
        )

    def with_grades(self, qrels: pl.DataFrame) -> Self:
        grades = look_up(self.pairs, qrels, "grade")
        gains = self.weighting.gain(np.nan_to_num(grades).astype(int))
        return replace(self, gain=np.where(np.isnan(grades), np.nan, gains))

    def with_labels(self, labels: pl.DataFrame) -> Self:
        """They may be on any scale. A negative one counts as none."""
        return replace(
            self, label=look_up(self.pairs, labels.filter(pl.col("grade") >= 0), "grade")
        )

    @cached_property
    def judged(self) -> Flags:
        return ~np.isnan(self.gain)

    @cached_property
    def ranked(self) -> Flags:
        """Whether some run has the pair within the measure's depth."""
        return np.asarray(self.weights.any(axis=0))

    def by_topic(self, values: Floats | Flags) -> Floats:
        return np.bincount(self.topic, values, len(self.shares)).astype(np.float64)


def check_run_count(count: int) -> None:
    if not 2 <= count <= MAX_RUNS:
        raise Refusal(f"Choose from 2 to {MAX_RUNS} runs to decide between, not {count:,}.")


def look_up(pairs: pl.DataFrame, table: pl.DataFrame, column: str) -> Floats:
    """Per pair, its value in the table, or NaN."""
    found = pairs.join(_plain(table).select(*PAIR, column), PAIR, "left", maintain_order="left")
    return found[column].cast(pl.Float64).to_numpy()


def _plain(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.with_columns(pl.col(PAIR).cast(pl.String))
