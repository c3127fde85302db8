"""Keeping the list of a campaign's mismatched ids up to date."""

from collections.abc import Iterator, Sequence

import numpy as np

from assessments.ids.documents import judged_documents, stored_misses
from campaigns.documents.stored import document_count
from campaigns.id_mappings import accepted_renumberings
from campaigns.models import Campaign, IdMapping
from campaigns.storage.database import writing
from poolhouse_core.ids.topic_ids import SPELLING, IdMappingProposal, propose_topic_mapping
from poolhouse_core.report import counted
from pooling.models import Run
from pooling.runs.runset import RunSet
from pooling.runs.store import load_runs


def review_ids(campaign: Campaign) -> None:
    """Call it after an import. A mismatch that is still the same keeps its row and its answer."""
    found = list(_mismatches(campaign))
    with writing(campaign):
        stale = list(campaign.id_mappings.exclude(state=IdMapping.State.ACCEPTED))
        for proposal, whose, runs in found:
            same = (
                row for row in stale if (row.what, row.pairs) == (proposal.what, proposal.pairs)
            )
            if row := next(same, None):
                stale.remove(row)
            row = row or IdMapping(campaign=campaign, **vars(proposal))
            row.summary, row.runs = proposal.describe(whose), [run.pk for run in runs]
            row.save()
        IdMapping.objects.filter(pk__in=[row.pk for row in stale]).delete()


def answered_topics(runset: RunSet) -> list[frozenset[str]]:
    """For each run."""
    keys = np.array(list(runset.topics), dtype=object)
    lengths = np.array([topic.lengths for topic in runset.topics.values()])
    return [frozenset(keys[lengths[:, run] > 0]) for run in range(len(runset))]


def named(runs: Sequence[Run]) -> str:
    return f"the run {runs[0].name}" if len(runs) == 1 else counted(len(runs), "run")


def _mismatches(campaign: Campaign) -> Iterator[tuple[IdMappingProposal, str, list[Run]]]:
    has_documents = document_count(campaign)
    if not (has_documents or campaign.topics.exists()):
        return
    runs, runset = load_runs(campaign)
    for proposal, some in _topic_mismatches(campaign, runs, runset):
        yield proposal, named(some), some
    if not (has_documents or runs):
        return
    judged = judged_documents(campaign)
    if has_documents or judged.len():
        odd, of_runs, of_judged = stored_misses(campaign, runset, judged)
        if pairs := of_judged | of_runs:
            parts = [named([runs[run] for run in odd])] if of_runs else []
            whose = " and ".join(parts + ["the judgments"] * bool(of_judged))
            yield IdMappingProposal("document", SPELLING, pairs), whose, []


def _topic_mismatches(
    campaign: Campaign, runs: list[Run], runset: RunSet
) -> list[tuple[IdMappingProposal, list[Run]]]:
    listed = list(campaign.topics.values_list("key", flat=True))
    earlier = accepted_renumberings(campaign)
    answered = answered_topics(runset)
    proposals = {topics: propose_topic_mapping(listed, topics, earlier) for topics in set(answered)}
    groups: dict[object, tuple[IdMappingProposal, list[Run]]] = {}
    for run, topics in zip(runs, answered, strict=True):
        if proposal := proposals[topics]:
            key = proposal.why == SPELLING or frozenset(proposal.pairs.items())
            shared, members = groups.setdefault(key, (proposal, []))
            shared.pairs.update(proposal.pairs)
            members.append(run)
    return list(groups.values())
