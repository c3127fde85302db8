"""Adding a baseline's run to a campaign."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

import polars as pl

from campaigns.documents.fields import FieldSettings
from campaigns.language.analyzer import Analyzer, words_of
from campaigns.language.boolean_syntax import as_operand
from campaigns.lifecycle import configure_campaign
from campaigns.models import Campaign
from campaigns.topics import boolean_queries, save_boolean_queries
from poolhouse_core.formats.options import ReadOptions
from poolhouse_core.formats.records import TopicRecord
from poolhouse_core.refusal import Refusal
from poolhouse_core.report import Progress, Report, counted, some_of, unwatched
from pooling.models import Run
from pooling.retrieval.corpus import Corpus, queries_of
from pooling.retrieval.index_folders import remove_outdated_indexes
from pooling.retrieval.indexes import build_index
from pooling.retrieval.ranked import bm25_run, tfidf_run
from pooling.retrieval.settings import BM25, Boolean, Ranked, Settings, TfIdf, settings_from
from pooling.retrieval.stored_texts import partial_corpus_note, require_documents, stored_texts
from pooling.runs.editing import update_run
from pooling.runs.importing import import_runs
from pooling.runs.written import check_run_name, trec_file

LARGE_SET = 1000


class Queries(NamedTuple):
    by_topic: dict[str, str]
    notes: list[str]


def ranked_queries(campaign: Campaign, settings: Ranked) -> Queries:
    texts = queries_of(_topics(campaign), settings.fields)
    terms = settings.analyzer.terms_of_each(list(texts.values()))
    searched = {key: texts[key] for key, found in zip(texts, terms, strict=True) if found}
    fields = " or ".join(settings.fields)
    blank = [key for key, text in texts.items() if not text.strip()]
    if len(blank) == len(texts):
        raise Refusal(f"No topic has a {fields}. Import the topics' text, or choose other fields.")
    stopped = sorted(texts.keys() - searched.keys() - set(blank))
    if not searched:
        raise Refusal(f"Every topic's {fields} has only stop words. Turn off the stop list.")
    notes = [
        *topics_note(blank, f"no {fields} to search for", "Write one, or choose other fields."),
        *topics_note(stopped, f"only stop words in the {fields}", "Reword, or drop the stop list."),
    ]
    return Queries(searched, notes)


def written_queries(campaign: Campaign, uploaded: Mapping[str, str]) -> Queries:
    """The topics' own Boolean queries, overridden by `uploaded`."""
    written = boolean_queries(campaign) | dict(uploaded)
    keys = [topic.id for topic in _topics(campaign)]
    unwritten = [key for key in keys if key not in written]
    notes = topics_note(unwritten, "no Boolean query", "Write one on the topic's page.")
    return Queries({key: written[key] for key in keys if key in written}, notes)


def title_queries(campaign: Campaign, language: str) -> Queries:
    """All the words of each title, except stop words."""
    analyzer = Analyzer(language)
    titles, notes = ranked_queries(campaign, Ranked(language=language))
    queries = {}
    for key, title in titles.items():
        words = dict.fromkeys(words_of(title, pairs=False))
        kept = (word for word, term in zip(words, analyzer.terms_for(words), strict=True) if term)
        queries[key] = " AND ".join(map(as_operand, kept))
    text = (
        "No topic has a Boolean query, so the words of each title were joined by AND. Write "
        "queries beside the topics, or bring a file of them (--queries)."
    )
    return Queries(queries, [text, *notes])


def topics_note(topics: Collection[str], problem: str, fix: str) -> list[str]:
    if not topics:
        return []
    verb = "has" if len(topics) == 1 else "have"
    return [f"{counted(len(topics), 'topic')} ({some_of(list(topics))}) {verb} {problem}. {fix}"]


def _topics(campaign: Campaign) -> list[TopicRecord]:
    topics = [TopicRecord(topic.key, *topic.wording) for topic in campaign.topics.all()]
    if not topics:
        raise Refusal("The campaign has no topics to search for. Import or write some first.")
    return topics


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

    The language defaults to the campaign's. Another one becomes the campaign's language.
    """
    chosen = settings_from({"language": campaign.language, **settings})
    check_run_name(name)
    recorded = chosen.as_dict() | {"documents": require_documents(campaign)}
    if (fields := FieldSettings.of(campaign).searched) != FieldSettings().searched:
        recorded["document fields"] = fields
    if isinstance(chosen, BM25 | TfIdf):
        searched, notes = ranked_queries(campaign, chosen)
        frame = _ranked_run(campaign, searched, chosen, progress)
    else:
        assert isinstance(chosen, Boolean)
        searched, notes = written_queries(campaign, queries or {})
        if not searched:
            searched, notes = title_queries(campaign, chosen.language)
            name = name or f"{chosen.run_name}-titles"
        index = build_index(campaign, chosen.language, progress)
        progress(f"Searching for {counted(len(searched), 'topic')}")
        frame = index.boolean_run(searched, chosen)
        recorded["queries"] = searched
    notes += _notes_on(frame, searched, chosen)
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


def _ranked_run(
    campaign: Campaign, queries: dict[str, str], settings: BM25 | TfIdf, progress: Progress
) -> pl.DataFrame:
    only_for = queries.values() if isinstance(settings, BM25) else None
    corpus = Corpus(stored_texts(campaign, progress), settings.analyzer, only_for)
    progress(f"Searching for {counted(len(queries), 'topic')}")
    if isinstance(settings, BM25):
        return bm25_run(corpus, queries, settings)
    return tfidf_run(corpus, queries, settings)


def _notes_on(frame: pl.DataFrame, searched: Mapping[str, str], settings: Settings) -> list[str]:
    sizes = dict(frame["topic"].rle().struct.unnest().select("value", "len").rows())
    fix = "Check the language, and that the documents have text."
    if isinstance(settings, Boolean):
        fix = "Loosen the queries with OR or *."
    elif isinstance(settings, TfIdf) and (settings.threshold or settings.terms == "phrases"):
        fix = "Lower the threshold, or index single words too."
    if not sizes:
        raise Refusal(f"No topic's query matches any document, so no run was added. {fix}")
    notes = topics_note([key for key in searched if key not in sizes], "no matching document", fix)
    if isinstance(settings, Boolean):
        large = [key for key, size in sizes.items() if size > LARGE_SET]
        fix = "A set is pooled whole, so tighten such a query before building the pool."
        notes += topics_note(large, f"more than {LARGE_SET:,} matching documents", fix)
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
    """It is imported as a file, like any run, so the same run is never stored twice."""
    before = campaign.runs.count()
    report = import_runs(
        campaign=campaign,
        files=[trec_file(frame, name)],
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
