"""From encoded runs and qrels to what the measures read."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, starmap

import numpy as np
import polars as pl

from poolhouse_core.measures import Measure, Rankings
from poolhouse_core.measures.hits import Floats
from pooling.runs.encoding import NOTHING, Codes
from pooling.runs.runset import UNLISTED, RunSet, topic_numbers
from pooling.runs.segments import bounds_of

# Whole topics are looked up about this many lines at a time, which stay in the processor's cache.
BATCH = 2**16


def gather(
    runset: RunSet,
    qrels: pl.DataFrame,
    topics: Sequence[str],
    *,
    threshold: int = 1,
    collection_size: int | None = None,
    grades: Sequence[Codes] | None = None,
    positive_only: bool = False,
) -> Rankings:
    """Every run's ranking for each topic in turn. `grades` is `runset.grades`, if at hand."""
    if grades is None:
        grades = runset.grades(qrels, topics)
    ranks, found, counts = [NOTHING], [NOTHING], [NOTHING]
    lengths = runset.lengths(topics)
    sizes = lengths.sum(axis=1)
    firsts = np.flatnonzero(np.diff(bounds_of(sizes)[:-1] // BATCH, prepend=-1))
    for batch in starmap(slice, pairwise([*firsts.tolist(), len(topics)])):
        codes, grade_of = runset.codes(topics[batch]), np.concatenate(grades[batch])
        if len(grades[batch]) > 1:
            starts = bounds_of(np.array(list(map(len, grades[batch]))))[:-1]
            codes = codes + np.repeat(starts.astype(np.int32), sizes[batch])
        lines = np.flatnonzero((grade_of > (0 if positive_only else UNLISTED)).take(codes))
        bounds = bounds_of(lengths[batch].ravel())
        per_ranking = np.diff(np.searchsorted(lines, bounds)).astype(np.int32)
        ranks.append((lines - np.repeat(bounds[:-1] - 1, per_ranking)).astype(np.int32))
        found.append(grade_of.take(codes.take(lines)))
        counts.append(per_ranking)
    numbers = topic_numbers(qrels, topics)
    return Rankings(
        topic=np.repeat(np.arange(len(topics)), len(runset)),
        retrieved=lengths.ravel(),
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
