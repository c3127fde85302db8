"""Lining up the ids of arriving qrels with the campaign's, before anything is stored."""

from collections.abc import Callable
from dataclasses import replace

import polars as pl
from django.db.models import F

from assessments.ids.documents import document_misses, judged_documents, retrieved_documents
from assessments.ids.review import answered_topics
from assessments.judgments.latest import PAIR
from assessments.judgments.qrels_checks import QrelsFile
from assessments.models import Judgment
from campaigns.id_mappings import ASK, MAP, accepted_renumberings, record_accepted, require_answer
from campaigns.models import Campaign, Topic
from campaigns.signals import topics_changed
from poolhouse_core.ids.topic_ids import (
    POSITION,
    SPELLING,
    IdMappingProposal,
    propose_topic_mapping,
)
from poolhouse_core.report import Progress
from pooling.models import Run
from pooling.runs.reencode import reencode_runs
from pooling.runs.store import load_runs, runset_of


def line_up(
    campaign: Campaign,
    qrels_files: list[QrelsFile],
    ids: str,
    rehearse: Callable[[list[QrelsFile]], None],
    progress: Progress,
) -> list[QrelsFile]:
    """The sheets in the campaign's ids. `rehearse` refuses what the import would, beforehand."""
    found = list(zip(qrels_files, _proposals(campaign, qrels_files), strict=True))
    doubts = [
        proposal.describe(qrels_file.file.name)
        for qrels_file, proposals in found
        for proposal in proposals
    ]
    require_answer(ids, doubts + (_doubts_about_runs(campaign, qrels_files) if ids == ASK else []))
    if ids != MAP or not any(proposals for _, proposals in found):
        return qrels_files
    rehearse([_translated(qrels_file, proposals) for qrels_file, proposals in found])
    if (first := found[0][1]) and (note := _adopt_topic_ids(campaign, first[0], progress)):
        qrels_files[0].outcome.notes.append(note)
        found = list(zip(qrels_files, _proposals(campaign, qrels_files), strict=True))
    for qrels_file, proposals in found:
        qrels_file.outcome.notes += [
            record_accepted(campaign, each, qrels_file.file.basename) for each in proposals
        ]
    return [_translated(qrels_file, proposals) for qrels_file, proposals in found]


def _proposals(campaign: Campaign, qrels_files: list[QrelsFile]) -> list[list[IdMappingProposal]]:
    """For each file. Later files are compared with the topics that earlier ones would add."""
    listed = dict.fromkeys(campaign.topics.values_list("key", flat=True))
    earlier = accepted_renumberings(campaign)
    named = judged_documents(campaign)
    proposals: list[list[IdMappingProposal]] = []
    for frame in (qrels_file.frame for qrels_file in qrels_files):
        topics = frame["topic"].unique(maintain_order=True).to_list()
        proposal = propose_topic_mapping(list(listed), topics, earlier)
        listed |= dict.fromkeys(key for key in topics if not (proposal and key in proposal.pairs))
        misses = document_misses(campaign, frame["document"], named)
        proposals.append([proposal] if proposal else [])
        proposals[-1] += [IdMappingProposal("document", SPELLING, misses)] if misses else []
    return proposals


def _doubts_about_runs(campaign: Campaign, qrels_files: list[QrelsFile]) -> list[str]:
    """Where no run spells ids as these qrels do. Mapping them changes the runs, not the qrels."""
    arriving = pl.concat(qrels_file.frame["document"] for qrels_file in qrels_files)
    if document_misses(campaign, arriving, judged_documents(campaign)):
        return []
    misses = document_misses(campaign, arriving, retrieved_documents(load_runs(campaign)[1]))
    return (
        [IdMappingProposal("document", SPELLING, misses).reversed().describe("the runs")]
        if misses
        else []
    )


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
    """Gives the campaign's topics the qrels' ids, where the topic file is the odd one out.

    Other people's runs for a published collection use its qrels' ids: 51 and not 051, and
    Cranfield's positions. Returns a note, or "" if the topics keep their ids.
    """
    renaming = proposal.reversed()
    changes = renaming.changes
    listed = list(campaign.topics.values_list("key", flat=True))
    is_plainer = proposal.why == POSITION or len("".join(changes.values())) < len("".join(changes))
    renamed = {changes.get(key, key) for key in listed}
    is_judged = Judgment.objects.filter(source__campaign=campaign).exists()
    if proposal.what != "topic" or not is_plainer or is_judged or len(renamed) < len(listed):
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
