"""Matching the ids of new qrels to the campaign's, before anything is stored."""

from collections.abc import Callable
from dataclasses import replace

import polars as pl
from django.db.models import F

from assessments.ids.proposals import (
    answered_topics,
    propose_for_qrels,
    propose_for_runs_from_qrels,
)
from assessments.judgments.latest import PAIR
from assessments.judgments.qrels_checks import QrelsFile
from assessments.models import Judgment
from campaigns.id_mappings import ASK, MAP, record_accepted, require_answer
from campaigns.models import Campaign, Topic
from campaigns.signals import topics_changed
from poolhouse_core.ids.topic_ids import (
    POSITION,
    QUERY,
    IdMappingProposal,
    propose_topic_mapping,
)
from poolhouse_core.report import Progress
from pooling.models import Run
from pooling.runs.reencode import reencode_runs
from pooling.runs.store import runset_of


def match_ids(
    campaign: Campaign,
    qrels_files: list[QrelsFile],
    ids: str,
    dry_run: Callable[[list[QrelsFile]], None],
    progress: Progress,
) -> list[QrelsFile]:
    """The files with the campaign's ids. `dry_run` raises the import's errors before any change."""
    frames = [qrels_file.frame for qrels_file in qrels_files]
    proposals = propose_for_qrels(campaign, frames)
    found = list(zip(qrels_files, proposals, strict=True))
    mismatches = [each.describe(qrels.file.name) for qrels, of_file in found for each in of_file]
    if ids == ASK and (of_runs := propose_for_runs_from_qrels(campaign, frames, proposals)):
        mismatches.append(of_runs.describe("the runs"))
    require_answer(ids, list(dict.fromkeys(mismatches)))
    if ids != MAP or not any(proposals):
        return qrels_files
    dry_run([_translated(qrels_file, of_file) for qrels_file, of_file in found])
    if proposals[0] and (note := _adopt_topic_ids(campaign, proposals[0][0], progress)):
        qrels_files[0].outcome.notes.append(note)
        found = list(zip(qrels_files, propose_for_qrels(campaign, frames), strict=True))
    for qrels_file, of_file in found:
        qrels_file.outcome.notes += [
            record_accepted(campaign, each, qrels_file.file.basename) for each in of_file
        ]
    return [_translated(qrels_file, of_file) for qrels_file, of_file in found]


def _translated(qrels_file: QrelsFile, proposals: list[IdMappingProposal]) -> QrelsFile:
    frame = qrels_file.frame.with_columns(
        pl.col(proposal.what).replace(proposal.pairs) for proposal in proposals
    )
    if proposals and frame.select(PAIR).is_duplicated().any():
        topic, document = frame.filter(frame.select(PAIR).is_duplicated()).row(0)[:2]
        cause = f"Document {document} is in topic {topic} twice, spelled in two ways."
        raise qrels_file.file.refusal(cause, "Keep one of the two.")
    return replace(qrels_file, frame=frame)


def _adopt_topic_ids(campaign: Campaign, proposal: IdMappingProposal, progress: Progress) -> str:
    """Gives the campaign's topics the qrels' ids, if those are shorter or are positions.

    Other people's runs for a published collection use its qrels' ids: 51 and not 051, and
    Cranfield's positions. Returns a note, or "" if the topics keep their ids.
    """
    renaming = proposal.reversed()
    changes = renaming.changes
    listed = list(campaign.topics.values_list("key", flat=True))
    is_simpler = proposal.why == POSITION or len("".join(changes.values())) < len("".join(changes))
    renamed = {changes.get(key, key) for key in listed}
    is_judged = Judgment.objects.filter(source__campaign=campaign).exists()
    may_rename = proposal.what == "topic" and proposal.why != QUERY and not is_judged
    if not (may_rename and is_simpler) or len(renamed) < len(listed):
        return ""
    runs = list(campaign.runs.all())
    following = [
        run
        for run, topics in zip(runs, answered_topics(runset_of(campaign, runs)), strict=True)
        if not topics.isdisjoint(changes) and not propose_topic_mapping(listed, topics)
    ]
    if any(run.kind != Run.Kind.BASELINE for run in following):
        return ""

    def rename() -> str:
        topics = [topic for topic in campaign.topics.all() if topic.key in changes]
        # By way of ids that nothing has, since the old and the new may overlap.
        for names in ([f" {t.key}" for t in topics], [changes[t.key] for t in topics]):
            for topic, key in zip(topics, names, strict=True):
                topic.key = key
            Topic.objects.bulk_update(topics, ["key"], batch_size=200)
        campaign.topics.filter(revision__gt=0).update(revision=F("revision") + 1)
        topics_changed.send(Campaign, campaign=campaign)
        keys = [run.pk for run in following]
        note = record_accepted(campaign, renaming, "the topic file", keys)
        if campaign.runs.exclude(pk__in=keys).filter(pooled_depth__gt=0).update(pooled_depth=0):
            note += " Build the pool again, now that the runs answer other topics."
        return note

    return reencode_runs(campaign, following, renaming, rename, progress)
