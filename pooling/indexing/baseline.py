"""Adding a baseline's run to a campaign."""

import io
import re
from collections.abc import Mapping
from typing import Any

import polars as pl

from campaigns.boolean_queries import save_boolean_queries
from campaigns.configure import configure_campaign
from campaigns.formats.files import InputFile
from campaigns.formats.options import ReadOptions
from campaigns.models import Campaign
from campaigns.refusal import Refusal
from campaigns.report import Progress, Report, counted, unwatched
from pooling.baselines import BM25, Boolean, Corpus, TfIdf, bm25_run, settings_from, tfidf_run
from pooling.baselines.settings import Settings
from pooling.indexing.cache import build_index
from pooling.indexing.coverage import partial_corpus_note
from pooling.indexing.folders import remove_outdated_indexes
from pooling.indexing.queries import note_on, ranked_queries, title_queries, written_queries
from pooling.indexing.stored import require_documents, stored_texts
from pooling.models import Run
from pooling.runs import update_run
from pooling.submit import import_runs

LARGE_SET = 1000


def add_baseline(
    *,
    campaign: Campaign,
    settings: Mapping[str, Any],
    queries: Mapping[str, str] | None = None,
    name: str = "",
    team: str = "",
    progress: Progress = unwatched,
) -> Report:
    """`settings` are as a run records them. Boolean `queries` are saved with their topics.

    The language, which is the campaign's unless given, becomes the campaign's.
    """
    chosen = settings_from({"language": campaign.language, **settings})
    check_run_name(name)
    recorded = chosen.as_dict() | {"documents": require_documents(campaign)}
    if isinstance(chosen, BM25 | TfIdf):
        asked, notes = ranked_queries(campaign, chosen)
        frame = _ranked_run(campaign, asked, chosen, progress)
    else:
        assert isinstance(chosen, Boolean)
        asked, notes = written_queries(campaign, queries or {})
        if not asked:
            asked, notes = title_queries(campaign, chosen.language)
            name = name or f"{chosen.run_name}-titles"
        index = build_index(campaign, chosen.language, progress)
        progress(f"Searching for {counted(len(asked), 'topic')}")
        frame = index.boolean_run(asked, chosen)
        recorded["queries"] = asked
    notes += _notes_on(frame, asked, chosen)
    notes += filter(None, [partial_corpus_note(campaign)])
    save_boolean_queries(campaign=campaign, queries=queries or {})
    report = _store(campaign, frame, name or chosen.run_name, team, recorded, notes, progress)
    if chosen.language != campaign.language:
        configure_campaign(campaign=campaign, language=chosen.language)
        remove_outdated_indexes()
        report.notes.append(
            f"The campaign's language is now {chosen.language.capitalize()}, also for search and "
            "for the words marked on the desk."
        )
    return report


def check_run_name(name: str) -> None:
    if name and not re.fullmatch(r"\w[\w.+=-]{0,99}", name):
        raise Refusal(
            f"{name[:100]!r} cannot be a run's tag. Use up to 100 letters, digits and . + = - _ "
            "with no spaces."
        )


def _ranked_run(
    campaign: Campaign, queries: dict[str, str], settings: BM25 | TfIdf, progress: Progress
) -> pl.DataFrame:
    only_for = queries.values() if isinstance(settings, BM25) else None
    corpus = Corpus(stored_texts(campaign, progress), settings.analyzer, only_for)
    progress(f"Searching for {counted(len(queries), 'topic')}")
    if isinstance(settings, BM25):
        return bm25_run(corpus, queries, settings)
    return tfidf_run(corpus, queries, settings)


def _notes_on(frame: pl.DataFrame, asked: Mapping[str, str], settings: Settings) -> list[str]:
    sizes = dict(frame["topic"].rle().struct.unnest().select("value", "len").rows())
    fix = "Check the language, and that the documents have text."
    if isinstance(settings, Boolean):
        fix = "Loosen the queries with OR or *."
    elif isinstance(settings, TfIdf) and (settings.threshold or settings.terms == "phrases"):
        fix = "Lower the threshold, or index single words too."
    if not sizes:
        raise Refusal(f"No topic's query matches any document, so no run was added. {fix}")
    notes = note_on([key for key in asked if key not in sizes], "no matching document", fix)
    if isinstance(settings, Boolean):
        large = [key for key, size in sizes.items() if size > LARGE_SET]
        fix = "A set is pooled whole, so tighten such a query before building the pool."
        notes += note_on(large, f"more than {LARGE_SET:,} matching documents", fix)
    return notes


def _store(
    campaign: Campaign,
    frame: pl.DataFrame,
    name: str,
    team: str,
    settings: dict[str, Any],
    notes: list[str],
    progress: Progress,
) -> Report:
    """It goes in as a file, like any run, so the same run is never stored twice."""
    place = pl.int_range(1, pl.len() + 1).over("topic")
    lines = frame.select("topic", pl.lit("Q0"), "document", place.alias("rank"), "score")
    packed = io.BytesIO()
    lines.with_columns(tag=pl.lit(name)).write_csv(
        packed, separator=" ", include_header=False, quote_style="never"
    )
    before = campaign.runs.count()
    report = import_runs(
        campaign=campaign,
        files=[InputFile.of(f"{name}.txt", packed.getvalue())],
        team=team,
        options=ReadOptions(form="set" if settings["method"] == Boolean.method else "trec"),
        details={"kind": Run.Kind.BASELINE, "settings": settings},
        progress=progress,
    )
    if not report.refused and campaign.runs.count() == before:
        report.summary = "Nothing was added: the campaign already has this run."
    for outcome in report.outcomes:
        if run := campaign.runs.filter(name=outcome.subject).first():
            outcome.notes = list(dict.fromkeys(notes + outcome.notes))
            update_run(run=run, notes=list(dict.fromkeys(notes + run.notes)))
    return report
