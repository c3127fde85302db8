"""From encoded runs and qrels to what the measures read."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from poolhouse_core.measures import Measure, Rankings
from poolhouse_core.measures.hits import Floats
from pooling.runs.encoding import Codes
from pooling.runs.runset import NOTHING, UNLISTED, RunSet, topic_numbers


def gather(
    runset: RunSet,
    qrels: pl.DataFrame,
    topics: Sequence[str],
    *,
    threshold: int = 1,
    collection_size: int | None = None,
    grades: Sequence[Codes] | None = None,
) -> Rankings:
    """Every run's ranking for each topic in turn. `grades` is `runset.grades`, if at hand."""
    if grades is None:
        grades = runset.grades(qrels, topics)
    ranks, found, counts, retrieved = [NOTHING], [NOTHING], [NOTHING], [NOTHING]
    for key, grade_of in zip(topics, grades, strict=True):
        topic = runset[key]
        lines = np.flatnonzero((grade_of != UNLISTED).take(topic.codes))
        per_run = np.diff(np.searchsorted(lines, topic.bounds)).astype(np.int32)
        ranks.append((lines - np.repeat(topic.bounds[:-1] - 1, per_run)).astype(np.int32))
        found.append(grade_of.take(topic.codes.take(lines)))
        counts.append(per_run)
        retrieved.append(topic.lengths.astype(np.int32))
    numbers = topic_numbers(qrels, topics)
    return Rankings(
        topic=np.repeat(np.arange(len(topics)), len(runset)),
        retrieved=np.concatenate(retrieved),
        ranking=np.repeat(np.arange(len(topics) * len(runset)), np.concatenate(counts)),
        rank=np.concatenate(ranks),
        grade=np.concatenate(found),
        qrels_topic=numbers.drop_nulls().to_numpy(),
        qrels_grade=qrels["grade"].filter(numbers.is_not_null()).to_numpy(),
        topic_count=len(topics),
        threshold=threshold,
        collection_size=collection_size,
    )


def gather_sampled(
    runset: RunSet, sampled: pl.DataFrame, topics: Sequence[str], threshold: int
) -> Rankings:
    """`gather` for sampled qrels, which must hold these topics only."""
    # With each line's number in place of its grade, gathering finds the lines.
    numbered = sampled.with_columns(grade=pl.int_range(pl.len(), dtype=pl.Int32))
    lines = gather(runset, numbered, topics, threshold=threshold)
    grade, stratum = sampled["grade"].to_numpy(), sampled["stratum"].cast(pl.Int8).to_numpy()
    return replace(
        lines,
        grade=grade.take(lines.grade),
        stratum=stratum.take(lines.grade),
        qrels_grade=grade,
        qrels_stratum=stratum,
    )


def per_run_and_topic(measure: Measure, rankings: Rankings, runset: RunSet) -> Floats:
    """A matrix of runs by topics, from what `gather` made."""
    return measure.per_topic(rankings).reshape(rankings.topic_count, len(runset)).T
