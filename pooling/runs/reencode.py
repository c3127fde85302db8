"""Encoding stored runs again from their original files, once a mapping of ids is accepted.

Renaming their codes would not do: tied scores are ordered by document id.
"""

from collections.abc import Callable, Sequence
from typing import TypeVar
from uuid import UUID

import polars as pl

from campaigns.id_mappings import TopicMatcher, accepted_mappings
from campaigns.models import Campaign
from campaigns.storage import blobs
from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.options import ReadOptions
from poolhouse_core.formats.runs import read_runs
from poolhouse_core.ids.topic_ids import IdMappingProposal
from poolhouse_core.ranking import rank
from poolhouse_core.refusal import Refusal
from poolhouse_core.report import Progress, counted
from pooling.models import Run
from pooling.runs.encoding import Encoder
from pooling.runs.notes import is_topic_note, topic_notes
from pooling.runs.store import store_rankings

T = TypeVar("T")
# Mappings in the order that they apply: "topic" or "document", and each id's replacement.
Steps = list[tuple[str, dict[str, str]]]


def reencode_runs(
    campaign: Campaign,
    runs: Sequence[Run],
    proposal: IdMappingProposal,
    commit: Callable[[], T],
    progress: Progress,
) -> T:
    """`commit` runs in the transaction that stores the new rankings."""
    accepted = accepted_mappings(campaign).count()
    encoder, drafts = Encoder(), []
    for done, run in enumerate(runs):
        progress(f"Read {done:,} of {counted(len(runs), 'run')} again", done / len(runs))
        drafts.append(
            encoder.draft(ranked_again(run, [*mappings_of(run), (proposal.what, proposal.pairs)]))
        )

    def commit_with(keys: list[UUID]) -> T:
        if accepted_mappings(campaign).count() != accepted:
            raise Refusal("Another mapping of ids was accepted meanwhile. Look at the ids again.")
        result = commit()
        topics = TopicMatcher(campaign)
        for run, draft, key in zip(runs, drafts, keys, strict=True):
            notes = [note for note in run.notes if not is_topic_note(note)]
            Run.objects.filter(pk=run.pk).update(
                rankings_blob=key,
                line_count=sum(map(len, draft.values())),
                topic_count=len(draft),
                notes=notes + topic_notes(draft, topics),
            )
        return result

    return store_rankings(campaign, encoder, drafts, commit_with)


def mappings_of(run: Run) -> Steps:
    listed = accepted_mappings(run.campaign).defer("pairs")
    return [(each.what, each.pairs) for each in listed if run.pk in each.runs]


def ranked_again(run: Run, steps: Steps) -> pl.DataFrame:
    file = InputFile.of(run.file_name, blobs.get(run.file_blob))
    frame = read_runs(file, ReadOptions(**run.read_options))[run.file_part].frame
    for what, pairs in steps:
        frame = frame.with_columns(pl.col(what).replace(pairs))
    # A run that spells one document in both ways keeps its better place.
    return rank(frame.group_by("topic", "document").agg(pl.max("score")))
