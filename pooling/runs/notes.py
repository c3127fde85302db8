"""Notes on a run that is valid but may not be what its author meant."""

from collections.abc import Collection

import numpy as np
import polars as pl

from campaigns.id_mappings import TopicMatcher
from campaigns.topics import natural_order
from poolhouse_core.report import counted, some_of

SKIPPED = "A skipped topic scores 0 once it is judged."
NOT_SCORED = "kept, but neither pooled nor scored."
MAPPING_HINT = "An organizer can map them."


def order_notes(ranked: pl.DataFrame) -> list[str]:
    """For a frame in ranked order that still has the file's own `rank`."""
    if "rank" not in ranked:
        return []
    stated, score = ranked["rank"].to_numpy(), ranked["score"].to_numpy()
    same_topic = ranked["position"].to_numpy()[1:] > 1
    tied = same_topic & (score[1:] == score[:-1])
    # Compare whole stretches of equal scores, inside which the file's order is free.
    starts = np.flatnonzero(np.append(True, ~tied))
    worst, best = np.maximum.reduceat(stated, starts), np.minimum.reduceat(stated, starts)
    contradicted = starts[1:][same_topic[starts[1:] - 1] & (best[1:] < worst[:-1])]
    if len(contradicted):
        topics = ranked["topic"].gather(contradicted).unique(maintain_order=True).to_list()
        return [
            f"Ranks disagree with scores in {counted(len(topics), 'topic')} ({some_of(topics)}). "
            "The scores decide the order, as in trec_eval."
        ]
    if (tied & (stated[1:] < stated[:-1])).any():
        return ["Tied scores are ordered by document id, as in trec_eval, not by the file's ranks."]
    return []


def topic_notes(answered: Collection[str], topics: TopicMatcher) -> list[str]:
    if not (asked := topics.keys):
        return []
    missing = sorted(set(asked).difference(answered), key=natural_order)
    extra = sorted(set(answered).difference(asked), key=natural_order)
    notes = []
    if missing:
        notes.append(
            f"No results for {counted(len(missing), 'topic')} ({some_of(missing)}). {SKIPPED}"
        )
    if extra:
        notes.append(
            f"{counted(len(extra), 'topic')} not in the campaign ({some_of(extra)}): {NOT_SCORED}"
        )
    if extra and (proposal := topics.propose(answered)):
        notes.append(f"{proposal.describe('this run')} {MAPPING_HINT}")
    return notes


def is_topic_note(note: str) -> bool:
    return note.endswith((SKIPPED, NOT_SCORED, MAPPING_HINT))
