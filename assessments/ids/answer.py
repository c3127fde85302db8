"""Accepting or declining a mapping for what a campaign has already stored."""

import polars as pl

from assessments.ids.carry import carry_documents
from assessments.ids.review import named, review_ids
from campaigns.database import writing
from campaigns.formats.topic_ids import Offer
from campaigns.id_mappings import record_accepted
from campaigns.models import Campaign, IdMapping
from campaigns.refusal import Refusal
from campaigns.report import Progress, Report, counted, unwatched
from pooling.models import Run
from pooling.reencode import reencode_runs
from pooling.store import runset_of

State = IdMapping.State
GONE = "That mapping is no longer on offer. Look at the ids again."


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
    notes = [note for report in reports for note in report.notes]
    return Report(" ".join(report.summary for report in reports), notes=[*dict.fromkeys(notes)])


def keep_ids(*, campaign: Campaign, number: int | None = None) -> Report:
    """The ids stay different, and leave the open list. They can still be mapped later."""
    chosen = campaign.id_mappings.filter(state=State.OPEN)
    with writing(campaign):
        kept = (chosen.filter(pk=number) if number else chosen).update(state=State.KEPT)
    return Report("The ids stay as they are." if kept else "There are no ids in doubt.")


def reopen_ids(*, campaign: Campaign, number: int | None = None) -> Report:
    """Takes back `keep_ids`."""
    chosen = campaign.id_mappings.filter(state=State.KEPT)
    with writing(campaign):
        opened = (chosen.filter(pk=number) if number else chosen).update(state=State.OPEN)
    return Report("The ids are in doubt again." if opened else "No ids were kept apart.")


def _accept(mapping: IdMapping, progress: Progress) -> Report:
    campaign = mapping.campaign
    offer = Offer(mapping.what, mapping.why, mapping.pairs)
    runs = list(campaign.runs.all())
    if offer.what == "topic":
        runs = [run for run in runs if run.pk in mapping.runs]
    else:
        runs = _retrieving(campaign, runs, list(offer.pairs))

    def commit() -> Report:
        if not IdMapping.objects.filter(pk=mapping.pk).delete()[0]:
            raise Refusal(GONE)
        carried = carry_documents(campaign, offer.pairs) if offer.what == "document" else 0
        parts = [named(runs)] * bool(runs) + [counted(carried, "judgment")] * bool(carried)
        keys = [run.pk for run in runs]
        report = Report(record_accepted(campaign, offer, " and ".join(parts) or "the pool", keys))
        if Run.objects.filter(pk__in=keys, pooled_depth__gt=0).update(pooled_depth=0):
            report.notes.append("Build the pool again, so that it covers the runs as they are now.")
        return report

    return reencode_runs(campaign, runs, offer, commit, progress)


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
