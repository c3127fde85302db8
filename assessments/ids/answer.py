"""The list of a campaign's mismatched ids: updating it, and accepting or declining mappings."""

from collections.abc import Mapping

import polars as pl

from assessments.ids.proposals import describe_runs, propose_for_stored
from assessments.judgments.bulk import restate_judgments
from assessments.judgments.derive import derive_topics
from assessments.labelling.label import label_automatically
from campaigns.id_mappings import record_accepted
from campaigns.models import Campaign, IdMapping
from campaigns.storage.database import writing
from poolhouse_core.ids.topic_ids import IdMappingProposal
from poolhouse_core.refusal import Refusal
from poolhouse_core.report import Progress, Report, counted, unwatched
from pooling.models import PoolEntry, Run
from pooling.pools.entries import NewEntry, change_pool
from pooling.runs.reencode import reencode_runs
from pooling.runs.store import runset_of
from pooling.sampling.store import rename_in_sample

State = IdMapping.State
GONE = "That mapping is no longer proposed. Look at the ids again."


def review_ids(campaign: Campaign) -> None:
    """Call it after an import. A mismatch that is still the same keeps its row and its answer."""
    found = list(propose_for_stored(campaign))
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


def map_ids(
    *, campaign: Campaign, number: int | None = None, progress: Progress = unwatched
) -> Report:
    """Accepts the mapping with this primary key, or else every open one."""
    progress("Comparing the ids")
    review_ids(campaign)
    offered = campaign.id_mappings.exclude(state=State.ACCEPTED)
    chosen = offered.filter(pk=number) if number else offered.filter(state=State.OPEN)
    reports = [_accept(mapping, progress) for mapping in list(chosen)]
    if not reports:
        return Report(GONE if number else "There are no ids to map.")
    review_ids(campaign)
    label_automatically(campaign)
    notes = [note for report in reports for note in report.notes]
    return Report(" ".join(report.summary for report in reports), notes=[*dict.fromkeys(notes)])


def keep_ids(*, campaign: Campaign, number: int | None = None) -> Report:
    """The ids stay different, and leave the open list. They can still be mapped later."""
    chosen = campaign.id_mappings.filter(state=State.OPEN)
    with writing(campaign):
        kept = (chosen.filter(pk=number) if number else chosen).update(state=State.KEPT)
    return Report("The ids stay as they are." if kept else "There are no mismatched ids.")


def reopen_ids(*, campaign: Campaign, number: int | None = None) -> Report:
    """Undoes `keep_ids`."""
    chosen = campaign.id_mappings.filter(state=State.KEPT)
    with writing(campaign):
        opened = (chosen.filter(pk=number) if number else chosen).update(state=State.OPEN)
    return Report(
        "The ids are listed as mismatched again." if opened else "No ids were kept apart."
    )


def _accept(mapping: IdMapping, progress: Progress) -> Report:
    campaign = mapping.campaign
    proposal = IdMappingProposal(mapping.what, mapping.why, mapping.pairs)
    runs = list(campaign.runs.all())
    if proposal.what == "topic":
        runs = [run for run in runs if run.pk in mapping.runs]
    else:
        runs = _retrieving(campaign, runs, list(proposal.pairs))

    def commit() -> Report:
        if not IdMapping.objects.filter(pk=mapping.pk).delete()[0]:
            raise Refusal(GONE)
        moved = _rename_documents(campaign, proposal.pairs) if proposal.what == "document" else 0
        parts = [describe_runs(runs)] * bool(runs) + [counted(moved, "judgment")] * bool(moved)
        keys = [run.pk for run in runs]
        report = Report(
            record_accepted(campaign, proposal, " and ".join(parts) or "the pool", keys)
        )
        if Run.objects.filter(pk__in=keys, pooled_depth__gt=0).update(pooled_depth=0):
            report.notes.append("Build the pool again, so that it covers the runs as they are now.")
        return report

    return reencode_runs(campaign, runs, proposal, commit, progress)


def _rename_documents(campaign: Campaign, pairs: Mapping[str, str]) -> int:
    """In the judgments, the pool, the sample and set pairs. Returns how many judgments moved."""
    moved, topics = restate_judgments(campaign, documents=pairs)
    _rename_in_pool(campaign, pairs)
    rename_in_sample(campaign, pairs)
    for each in campaign.set_pairs.all():
        if each.document in pairs:
            copy = campaign.set_pairs.filter(topic=each.topic_id, purpose=each.purpose)
            if not copy.filter(document=pairs[each.document]).exists():
                copy.filter(pk=each.pk).update(document=pairs[each.document])
    derive_topics(campaign, topics)
    return moved


def _rename_in_pool(campaign: Campaign, pairs: Mapping[str, str]) -> None:
    entries = PoolEntry.objects.filter(topic__campaign=campaign).values_list(*NewEntry._fields)
    old = [entry for entry in map(NewEntry._make, entries) if entry.document in pairs]
    new = [entry._replace(document=pairs[entry.document]) for entry in old]
    change_pool(campaign, add=new, drop=[entry[:2] for entry in old])


def _retrieving(campaign: Campaign, runs: list[Run], documents: list[str]) -> list[Run]:
    topics = list(runset_of(campaign, runs).topics.values())
    if not topics:
        return []
    listed = pl.concat(topic.documents for topic in topics).is_in(documents).to_numpy()
    found: set[int] = set()
    for topic in topics:
        here, listed = listed[: len(topic.documents)], listed[len(topic.documents) :]
        lines = here[topic.codes].nonzero()[0]
        found.update((topic.bounds.searchsorted(lines, side="right") - 1).tolist())
    return [runs[index] for index in sorted(found)]
