"""Importing one kind of file, and resolving the ids that do not match."""

import shlex
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import polars as pl

from assessments.ids.answer import keep_ids, map_ids, review_ids
from assessments.ids.documents import judged_documents, retrieved_documents
from assessments.judgments.import_qrels import import_qrels
from assessments.labelling.label import label_automatically
from assessments.planning.adaptive_state import warm_up_without_text
from campaigns.documents.importing import import_documents
from campaigns.id_mappings import ASK, KEEP, MAP, open_mismatches
from campaigns.models import Campaign
from campaigns.topics import import_topics
from poolhouse_core.formats.collection import files_of
from poolhouse_core.formats.files import InputFile
from poolhouse_core.formats.kinds import describe_wrong_kind, wrong_kind
from poolhouse_core.formats.options import DEFAULTS
from poolhouse_core.refusal import Refusal, message
from poolhouse_core.report import Progress, Report, some_of, unwatched
from pooling.models import Pool
from pooling.pools.build import build_pool
from pooling.pools.entries import pool_by_topic
from pooling.runs.importing import POOL_AGAIN, RunsReport, import_runs
from pooling.runs.runset import RunSet
from pooling.runs.store import load_runs
from pooling.strategies import BY_DEPTH

WEB_DEPTH = 100
HOW_TO_MAP = "Until they are mapped, they count as different: see the overview, or `poolhouse ids`."


def import_part(
    *,
    campaign: Campaign,
    what: str,
    files: Iterable[Path | InputFile],
    ids: str = ASK,
    split: str = "",
    progress: Progress = unwatched,
    **settings: Any,
) -> Report:
    """`settings` are those of the action for topics, documents, runs or qrels."""
    chosen, notes = files_of(what, files, split)
    if wrong := wrong_kind(what, chosen, settings.get("options", DEFAULTS)):
        file, kinds = wrong
        raise Refusal(
            message(
                "{} Use `poolhouse import {} {}`, or name its {--form} or {--columns}.",
                describe_wrong_kind(what, file, kinds),
                shlex.quote(campaign.name),
                kinds[0],
            )
        )
    pool_is_whole = what == "runs" and _pool_takes_every_result(campaign)
    report = store_part(campaign, what, chosen, ids, progress, **settings)
    report.notes = notes + report.notes + resolve_ids(campaign, ids, progress, what != "runs")
    if what == "documents":
        label_automatically(campaign)
    if not isinstance(report, RunsReport):
        return report
    if report.taken_names:
        report.notes.append(
            message(
                "The campaign already had {}, so the new runs have other names. To update runs "
                "instead, {pass --replace}.",
                some_of(report.taken_names),
            )
        )
    if (
        report.has_web_results
        and pool_is_whole
        and (pooled := _pool_web_results(campaign, progress))
    ):
        report.notes = [note for note in report.notes if note != POOL_AGAIN] + pooled
    return report


def store_part(
    campaign: Campaign,
    what: str,
    files: list[InputFile],
    ids: str,
    progress: Progress,
    only: str = "",
    **settings: Any,
) -> Report:
    actions: dict[str, Callable[..., Report]] = {
        "topics": import_topics,
        "documents": import_documents,
        "runs": import_runs,
        "qrels": import_qrels,
    }
    if what in ("topics", "qrels"):
        settings["ids"] = ids
    if only:
        settings["needed"] = needed_documents(campaign, only)
    return actions[what](campaign=campaign, files=files, progress=progress, **settings)


def resolve_ids(campaign: Campaign, ids: str, progress: Progress, review: bool = True) -> list[str]:
    """Notes on the ids that do not match, or on mapping them."""
    if review:
        progress("Comparing the ids")
        review_ids(campaign)
    mismatches = open_mismatches(campaign)
    if mismatches and ids == MAP:
        report = map_ids(campaign=campaign, progress=progress)
        return [report.summary, *report.notes]
    if mismatches and ids == KEEP:
        return [keep_ids(campaign=campaign).summary]
    return [f"{mismatch.summary} {HOW_TO_MAP}" for mismatch in mismatches]


def _longest_list(runset: RunSet) -> int:
    return int(runset.topics.lengths.max(initial=0))


def _pool_takes_every_result(campaign: Campaign) -> bool:
    """Or there is none yet. Any other pool is the organizer's choice, and stays."""
    pool = Pool.objects.filter(campaign=campaign).first()
    if pool is None:
        return True
    is_plain = pool.strategy == BY_DEPTH and not (pool.budget or pool.runs_per_team)
    if not is_plain or pool.depth > WEB_DEPTH:
        return False
    return pool.depth >= _longest_list(load_runs(campaign)[1])


def _pool_web_results(campaign: Campaign, progress: Progress) -> list[str]:
    """A table of web results has all that judging needs, so every result is pooled."""
    _, runset = load_runs(campaign)
    depth = _longest_list(runset)
    topics = set(campaign.topics.filter(excluded_because="").values_list("key", flat=True))
    if depth > WEB_DEPTH or topics.isdisjoint(runset.topics):
        return []
    with suppress(Refusal):
        pooled = build_pool(campaign=campaign, depth=depth, progress=progress)
        if others := sorted(runset.topics.keys() - topics):
            return [f"{pooled.summary} It leaves out the results for {some_of(others)}."]
        return [f"Every result is pooled and ready to judge. {pooled.summary}"]
    return []


def needed_documents(campaign: Campaign, only: str) -> pl.Series:
    """What the `runs` return or the `pool` holds, and whatever is judged."""
    pooled = [document for _, documents in pool_by_topic(campaign) for document in documents]
    pooled += warm_up_without_text(campaign)
    named = [judged_documents(campaign), pl.Series(pooled, dtype=pl.String)]
    if only == "runs":
        named.append(retrieved_documents(load_runs(campaign)[1]))
    if (needed := pl.concat(named)).is_empty():
        step = "Import the runs" if only == "runs" else "Build the pool"
        raise Refusal(message("No document is needed yet. {} first, or leave out {--only}.", step))
    return needed
