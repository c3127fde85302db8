"""Importing one kind of file, and settling the ids that it leaves out of line."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import polars as pl

from assessments.adaptive.picture import warm_up_without_text
from assessments.ids.answer import keep_ids, map_ids
from assessments.ids.documents import judged_documents, retrieved_documents
from assessments.ids.review import review_ids
from assessments.import_qrels import import_qrels
from campaigns.documents import document_count
from campaigns.formats.collection import files_of
from campaigns.formats.files import InputFile
from campaigns.id_mappings import ASK, KEEP, MAP, open_mismatches
from campaigns.import_documents import import_documents
from campaigns.models import Campaign
from campaigns.refusal import Refusal
from campaigns.report import Progress, Report, some_of, unwatched
from campaigns.topics import import_topics
from pooling.build import build_pool
from pooling.contents import pool_by_topic
from pooling.models import Pool
from pooling.store import load_runs
from pooling.submit import import_runs

WEB_DEPTH = 100
HOW_TO_MAP = "Until they are mapped, they count as different: see `poolhouse ids`."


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
    documents_before = document_count(campaign)
    report = store_part(campaign, what, chosen, ids, progress, **settings)
    report.notes = notes + report.notes + settle_ids(campaign, ids, progress, what != "runs")
    if what == "runs" and document_count(campaign) > documents_before:
        report.notes += _pool_web_results(campaign, progress)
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


def settle_ids(campaign: Campaign, ids: str, progress: Progress, review: bool = True) -> list[str]:
    """Notes on the ids that are out of line, or on mapping them."""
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


def _pool_web_results(campaign: Campaign, progress: Progress) -> list[str]:
    """A sheet of web results has all that judging needs, and whoever typed them means all."""
    _, runset = load_runs(campaign)
    depth = max(int(topic.lengths.max()) for topic in runset.topics.values())
    topics = set(campaign.topics.filter(excluded_because="").values_list("key", flat=True))
    if (
        depth > WEB_DEPTH
        or topics.isdisjoint(runset.topics)
        or Pool.objects.filter(campaign=campaign).exists()
    ):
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
        raise Refusal(f"No document is needed yet. {step} first, or leave out --only.")
    return needed
