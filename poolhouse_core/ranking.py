"""The order of a run: score descending, then document id descending by bytes.

It is trec_eval's. Pools, pages and measures all use it, so that a depth-k pool covers every
top k that is scored.
"""

from itertools import pairwise

import numpy as np
import polars as pl
from numpy.typing import NDArray

Numbers = NDArray[np.int32]
Scores = NDArray[np.floating]
# Whole topics are ranked about this many rows at a time, which bounds the working memory.
BATCH = 2**17


def rank(frame: pl.DataFrame) -> pl.DataFrame:
    """The rows in ranked order, with a 1-based `position`. Topics stay in order of appearance."""
    _, topic = number_topics(frame["topic"])
    position = positions(topic, frame["score"].to_numpy(), frame["document"])
    rows = np.empty_like(position)
    rows[_topic_bounds(topic)[topic] + position - 1] = np.arange(frame.height)
    return frame.with_columns(position=position)[rows]


def number_topics(topics: pl.Series) -> tuple[pl.Series, Numbers]:
    """The distinct topics in order of appearance, and each row's index among them."""
    lengths, blocks = topics.rle().struct.unnest()
    names = blocks.unique(maintain_order=True)
    numbers = np.arange(len(names), dtype=np.int32)
    if len(names) < len(blocks):
        codes = blocks.cast(pl.String).cast(pl.Enum(names.cast(pl.String))).to_physical()
        numbers = codes.to_numpy().astype(np.int32)
    return names, np.repeat(numbers, lengths.to_numpy())


def positions(topic: Numbers, score: Scores, document: pl.Series) -> Numbers:
    """Each row's 1-based position in the ranking of its topic, without moving the rows."""
    by_topic = _topic_order(topic).astype(np.int32)
    bounds = _topic_bounds(topic)
    cuts = {*bounds[np.searchsorted(bounds, np.arange(0, len(topic), BATCH))].tolist(), len(topic)}
    position = np.empty(len(topic), dtype=np.int32)
    for start, end in pairwise(sorted(cuts)):
        rows = by_topic[start:end].astype(np.intp)
        topics = topic[rows]
        rows = _ranked(rows, topics, score[rows], document)
        position[rows] = np.arange(start + 1, end + 1, dtype=np.int32) - bounds.take(topics)
    return position


def line_hashes(
    topic: NDArray[np.integer], position: NDArray[np.integer], document: pl.Series
) -> NDArray[np.uint64]:
    """Two runs' sums of these are equal just when their rankings are."""
    return pl.DataFrame({"topic": topic, "at": position, "id": document}).hash_rows().to_numpy()


def _ranked(
    rows: NDArray[np.intp], topic: Numbers, score: Scores, document: pl.Series
) -> NDArray[np.intp]:
    """Rows that are grouped by topic, put in order within each."""
    same_topic = topic[1:] == topic[:-1]
    # Most files are already in score order, and checking is far cheaper than sorting.
    if (same_topic & (score[1:] > score[:-1])).any():
        order = np.argsort(score)[::-1]
        order = order[_topic_order(topic[order] - topic[0])]
        rows, score = rows[order], score[order]
    ties_next = same_topic & (score[1:] == score[:-1])
    if ties_next.any():
        # Only the ids of tied rows are ever compared.
        ties_previous = np.append(False, ties_next)
        tied = np.flatnonzero(ties_previous | np.append(ties_next, False))
        tie_group = np.cumsum(~ties_previous[tied], dtype=np.uint32)
        keys = pl.DataFrame({"tie": tie_group, "id": document[rows[tied]], "row": rows[tied]})
        rows[tied] = keys.sort("tie", "id", descending=[False, True])["row"].to_numpy()
    return rows


def _topic_order(topic: Numbers) -> NDArray[np.intp]:
    if (topic[1:] >= topic[:-1]).all():
        return np.arange(len(topic))
    # numpy sorts 16-bit integers by radix.
    return np.argsort(topic.astype(np.min_scalar_type(topic.max())), kind="stable")


def _topic_bounds(topic: Numbers) -> Numbers:
    """Once grouped, topic i has the rows from bounds[i] up to bounds[i + 1]."""
    return np.append(0, np.cumsum(np.bincount(topic))).astype(np.int32)
