"""Sending a run's unjudged top documents to the assessors."""

from collections.abc import Sequence

import numpy as np

from assessments.judgments.qrels import IS_FIRM
from campaigns.documents.stored import text_digests
from campaigns.models import Campaign
from evaluation.scores.campaign import live_scores
from poolhouse_core.refusal import Refusal
from poolhouse_core.report import Progress, Report, counted, some_of, unwatched
from pooling.pools.build import pooled_topics
from pooling.pools.entries import NewEntry, change_pool
from pooling.pools.selection import MAX_DEPTH

TOP_UP = "top-up"


def queue_unjudged(
    *, campaign: Campaign, run_ids: Sequence[int], depth: int, progress: Progress = unwatched
) -> Report:
    """Pool what these runs rank down to `depth` and nobody has judged. A set counts whole."""
    if not 1 <= depth <= MAX_DEPTH:
        raise Refusal(f"The depth must be from 1 to {MAX_DEPTH:,}.")
    scores = live_scores(campaign, [])
    wanted = set(run_ids)
    places = [place for place, run in enumerate(scores.runs) if run.pk in wanted]
    if not wanted or len(places) < len(wanted):
        raise Refusal("Choose one or more of the runs that are on the leaderboard.")
    firm = scores.runset.grades(scores.qrels.filter(IS_FIRM), scores.topics)
    grades = dict(zip(scores.topics, firm, strict=True))
    topics = pooled_topics(campaign, scores.runset)
    progress("Finding the unjudged documents")
    unjudged = []
    for topic_id, key in topics.items():
        topic = scores.runset[key]
        tops = [topic.ranking(place)[: depth if topic.ranked[place] else None] for place in places]
        codes = np.unique(np.concatenate(tops))
        if key in grades:
            codes = codes[grades[key][codes] < 0]
        best = zip(topic.documents[codes], topic.best_ranks[codes].tolist(), strict=True)
        unjudged += [NewEntry(topic_id, document, TOP_UP, rank) for document, rank in best]
    added = [entry.document for entry in change_pool(campaign, add=unjudged)]
    top = f"top {depth:,} of {some_of([scores.runs[place].name for place in places], 3)}"
    if not unjudged:
        return Report(f"The {top} is fully judged.")
    notes = []
    if pooled := len(unjudged) - len(added):
        notes.append(f"The pool already held {counted(pooled, 'other unjudged pair')} from there.")
    if without_text := len(set(added)) - len(text_digests(campaign, added)):
        notes.append(f"No text is stored for {counted(without_text, 'queued document')}.")
    return Report(f"Queued {counted(len(added), 'unjudged pair')} from the {top}.", notes=notes)
