"""Choosing the id mappings to propose: for new qrels, for an upload, and for what is stored.

The previews and the imports both ask here, so that they cannot disagree.
"""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import polars as pl

from assessments.ids.documents import (
    NONE,
    document_misses,
    judged_documents,
    misses_among,
    passage_parents,
    retrieved_documents,
    stored_misses,
    stored_passages,
)
from campaigns.documents.stored import document_count
from campaigns.id_mappings import TopicMatcher, proposal_for_topic_file
from campaigns.models import Campaign
from poolhouse_core.ids.topic_ids import PASSAGES, SPELLING, IdMappingProposal
from poolhouse_core.report import counted
from pooling.models import Run
from pooling.runs.runset import RunSet
from pooling.runs.store import load_runs


def propose_for_qrels(
    campaign: Campaign, frames: Sequence[pl.DataFrame], topics: TopicMatcher | None = None
) -> list[list[IdMappingProposal]]:
    """For each file. Later files are compared with the topics that earlier ones would add."""
    topics = topics or TopicMatcher(campaign)
    judged = judged_documents(campaign)
    proposals = []
    for frame in frames:
        given = _topic_ids(frame)
        of_topics = topics.propose(given)
        topics.add(key for key in given if not (of_topics and key in of_topics.pairs))
        of_documents = _of_documents(document_misses(campaign, frame["document"], judged))
        proposals.append([each for each in (of_topics, of_documents) if each])
    return proposals


def propose_for_runs_from_qrels(
    campaign: Campaign,
    frames: Sequence[pl.DataFrame],
    proposals: Sequence[Sequence[IdMappingProposal]],
) -> IdMappingProposal | None:
    """Where the qrels' own `proposals` leave their document ids alone, the runs follow them."""
    if any(each.what == "document" for of_file in proposals for each in of_file):
        return None
    retrieved = retrieved_documents(load_runs(campaign)[1])
    proposal = _of_documents(document_misses(campaign, _document_ids(frames), retrieved))
    return proposal.reversed() if proposal else None


def propose_for_upload(
    campaign: Campaign, parts: Mapping[str, Sequence[pl.DataFrame]]
) -> Iterator[tuple[IdMappingProposal | None, str]]:
    """Each with whose ids it maps. `parts` has the frames of "topics", "qrels" and so on."""
    topics = TopicMatcher(campaign)
    if frames := parts.get("topics"):
        given = _topic_ids(pl.concat(frames))
        yield proposal_for_topic_file(campaign, given, eager=True), "the topics"
        topics.add(given)
    if qrels := parts.get("qrels", []):
        proposals = propose_for_qrels(campaign, qrels, topics)
        yield from ((each, "the qrels") for of_file in proposals for each in of_file)
        yield propose_for_runs_from_qrels(campaign, qrels, proposals), "the runs"
    runs, documents = parts.get("runs"), parts.get("documents")
    if not (runs or documents):
        return
    judged = pl.concat([judged_documents(campaign), _document_ids(qrels)])
    if runs:
        yield from ((topics.propose(_topic_ids(frame)), "the runs") for frame in runs)
        ids = _document_ids(runs)
        misspelled = _of_documents(document_misses(campaign, ids, judged))
        yield (
            misspelled or _of_documents(passage_parents(campaign, ids, judged), PASSAGES),
            "the runs",
        )
    if documents:
        retrieved = retrieved_documents(load_runs(campaign)[1])
        for ids, whose in ((judged, "the judgments"), (retrieved, "the runs")):
            yield _of_documents(misses_among(ids, _document_ids(documents))), whose


def propose_for_stored(campaign: Campaign) -> Iterator[tuple[IdMappingProposal, str, list[Run]]]:
    """Each with whose ids it maps and, for topics, the runs that it applies to."""
    has_documents = document_count(campaign)
    if not (has_documents or campaign.topics.exists()):
        return
    runs, runset = load_runs(campaign)
    for proposal, group in _by_topic_proposal(TopicMatcher(campaign), runs, runset):
        yield proposal, describe_runs(group), group
    if not (has_documents or runs):
        return
    judged = judged_documents(campaign)
    if has_documents or judged.len():
        places, of_runs, of_judged = stored_misses(campaign, runset, judged)
        if of_documents := _of_documents(of_judged | of_runs):
            parts = [describe_runs([runs[place] for place in places])] if of_runs else []
            yield of_documents, " and ".join(parts + ["the judgments"] * bool(of_judged)), []
            return
        places, passages = stored_passages(campaign, runset, judged)
        if of_passages := _of_documents(passages, PASSAGES):
            yield of_passages, describe_runs([runs[place] for place in places]), []


def answered_topics(runset: RunSet) -> list[frozenset[str]]:
    """For each run."""
    keys = np.array(list(runset.topics), dtype=object)
    return [frozenset(keys[lengths > 0]) for lengths in runset.topics.lengths.T]


def describe_runs(runs: Sequence[Run]) -> str:
    return f"the run {runs[0].name}" if len(runs) == 1 else counted(len(runs), "run")


def _by_topic_proposal(
    topics: TopicMatcher, runs: list[Run], runset: RunSet
) -> list[tuple[IdMappingProposal, list[Run]]]:
    answered = answered_topics(runset)
    proposals = {given: topics.propose(given) for given in set(answered)}
    groups: dict[object, tuple[IdMappingProposal, list[Run]]] = {}
    for run, given in zip(runs, answered, strict=True):
        if proposal := proposals[given]:
            key = proposal.why == SPELLING or frozenset(proposal.pairs.items())
            shared, members = groups.setdefault(key, (proposal, []))
            shared.pairs.update(proposal.pairs)
            members.append(run)
    return list(groups.values())


def _of_documents(misses: dict[str, str], why: str = SPELLING) -> IdMappingProposal | None:
    return IdMappingProposal("document", why, misses) if misses else None


def _topic_ids(frame: pl.DataFrame) -> list[str]:
    return frame["topic"].unique(maintain_order=True).to_list()


def _document_ids(frames: Sequence[pl.DataFrame]) -> pl.Series:
    return pl.concat([NONE, *(frame["document"] for frame in frames)])
