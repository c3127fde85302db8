"""Fetching a run, and its documents, from a live search engine."""

from collections.abc import Mapping
from dataclasses import asdict, fields, replace
from itertools import count
from typing import Any

import polars as pl
from django.utils import timezone

from campaigns.connections.client import Client, Failure
from campaigns.connections.managing import find_connection
from campaigns.documents.importing import store_documents
from campaigns.documents.stored import documents_by_key
from campaigns.models import Campaign, Topic
from campaigns.storage.database import in_chunks
from poolhouse_core.formats.documents import frame_of, record_of
from poolhouse_core.formats.options import ReadOptions
from poolhouse_core.formats.records import DocumentRecord
from poolhouse_core.refusal import Refusal
from poolhouse_core.report import Progress, Report, counted, some_of, unwatched
from pooling.models import Run
from pooling.retrieval.engine import SECONDS, Engine, SearchRequest
from pooling.runs.editing import update_run
from pooling.runs.importing import import_runs
from pooling.runs.written import check_run_name, trec_file

# Besides the fields of SearchRequest, a fetched run's settings have these.
CONNECTION, SERIES, FETCHED = "connection", "series", "fetched"
TRIAL_SECONDS = 15


def fetch_arguments(run: Run) -> dict[str, Any]:
    """Those with which `fetch_run` makes this run's successor."""
    asked = {each.name: run.settings.get(each.name, each.default) for each in fields(SearchRequest)}
    return {"name": run.settings[SERIES], "connection": run.settings[CONNECTION], **asked}


def completed_arguments(campaign: Campaign, *, name: str, **given: Any) -> dict[str, Any]:
    """Those for `fetch_run`. What is not given is as in the last run fetched under this name."""
    given = {key: value for key, value in given.items() if value}
    fetched = campaign.runs.filter(settings__has_key=CONNECTION).order_by("pk")
    earlier = fetched.filter(settings__series=name).last() or fetched.filter(name=name).first()
    arguments: dict[str, Any] = fetch_arguments(earlier) if earlier else {"name": name}
    if given.get(CONNECTION) not in (None, arguments.get(CONNECTION)):
        arguments = {"name": arguments["name"]}
    if "request" in given:
        arguments["depth"] = None
    if CONNECTION not in arguments | given:
        raise Refusal(f"No run was fetched as {name!r} before, so name the connection to use.")
    return arguments | given


def try_request(*, topic: Topic, connection: str, **asked: Any) -> list[DocumentRecord]:
    """One topic's hits. Nothing is stored."""
    engine = Engine(find_connection(connection, models=False), SearchRequest(**asked))
    with Client(engine.connection, TRIAL_SECONDS, attempts=1) as client:
        try:
            hits = engine.search(client, topic.title)
        except Failure as failure:
            raise Refusal(f"{engine.connection} gave no ranking: {failure}.") from None
    return [record_of(id, values) for id, values in hits.documents.items()]


def fetch_run(
    *, campaign: Campaign, name: str, connection: str, progress: Progress = unwatched, **asked: Any
) -> Report:
    """`asked` are fields of SearchRequest. If any topic fails, nothing is stored."""
    check_run_name(name or " ")
    engine = Engine(find_connection(connection, models=False), SearchRequest(**asked))
    topics = dict(campaign.topics.filter(excluded_because="").values_list("key", "title"))
    if not (queries := {key: title for key, title in topics.items() if title.strip()}):
        raise Refusal("No topic has a title to search for. Import the queries as topics first.")
    started = timezone.now().isoformat(timespec="seconds")
    rankings, documents, notes = _search_all(engine, queries, progress)
    if not any(rankings.values()):
        raise Refusal(
            f"{connection} has no hits for any topic, so no run was added. Check the request."
        )
    if untitled := [key for key in topics if key not in queries]:
        notes.append(f"Not searched for, since they have no title: {some_of(untitled)}.")
    progress("Storing the documents")
    stored = _store_documents(campaign, connection, documents)
    series, name = name, _next_name(campaign, name)
    lines = [(key, id, -rank) for key in queries for rank, id in enumerate(rankings[key], 1)]
    frame = pl.DataFrame(lines, ["topic", "document", "score"], orient="row")
    recorded = {CONNECTION: connection, SERIES: series, FETCHED: started}
    recorded |= {setting: value for setting, value in asdict(engine.asked).items() if value}
    report = import_runs(
        campaign=campaign,
        files=[trec_file(frame, name)],
        options=ReadOptions(form="trec"),
        details={"settings": recorded},
        progress=progress,
    )
    for outcome in report.outcomes:
        if run := campaign.runs.filter(name=outcome.subject).first():
            outcome.notes += notes
            update_run(run=run, notes=run.notes + notes)
            report.summary = f"Added the run {run}."
    return Report(
        f"{report.summary} {stored.summary}", report.outcomes, stored.notes + report.notes
    )


def fetch_one_run(*, campaign: Campaign, **arguments: Any) -> Run:
    """Like `fetch_run`, for a caller that wants the run rather than the report."""
    [outcome] = fetch_run(campaign=campaign, **arguments).outcomes
    if outcome.errors:
        raise Refusal("\n".join(outcome.errors))
    return campaign.runs.get(name=outcome.subject)


def _search_all(
    engine: Engine, queries: Mapping[str, str], progress: Progress
) -> tuple[dict[str, list[str]], dict[str, dict[str, Any]], list[str]]:
    """Each topic's ranking, each document's fields, and notes."""
    rankings: dict[str, list[str]] = {}
    documents: dict[str, dict[str, Any]] = {}
    # A field can vary with the query, so the same topic's version is taken every time.
    sources: dict[str, str] = {}
    repeats = 0

    def report() -> None:
        done = len(rankings)
        progress(f"Fetched {done:,} of {counted(len(queries), 'topic')}", done / len(queries))

    with Client(engine.connection, SECONDS) as client:
        for results in client.each(
            lambda key: engine.search(client, queries[key]), queries, report
        ):
            for key, hits in results:
                if isinstance(hits, Failure):
                    raise Refusal(
                        f"{engine.connection} gave no ranking for topic {key}: {hits}. Nothing was "
                        "stored. Check the engine and the request, and fetch again."
                    )
                rankings[key], repeats = list(hits.documents), repeats + hits.repeats
                for id, values in hits.documents.items():
                    if sources.setdefault(id, key) >= key:
                        documents[id], sources[id] = values, key
            report()
    notes = [f"{counted(repeats, 'hit')} repeated an id, which keeps its first rank."] * bool(
        repeats
    )
    limit = engine.kind.silent_limit
    if limit and limit < engine.depth and limit in map(len, rankings.values()):
        notes.append(
            f"{engine.kind.label} returned no more than {limit:,} hits, as is its default."
        )
    return rankings, documents, notes


def _store_documents(campaign: Campaign, origin: str, hits: Mapping[str, dict[str, Any]]) -> Report:
    """What a hit does not have stays as it is stored, since a request may ask for fewer fields."""

    def completed(ids: list[str]) -> list[DocumentRecord]:
        stored, records = documents_by_key(campaign, ids), []
        for new in (record_of(id, hits[id]) for id in ids):
            if old := stored.get(new.id):
                body = new if new.text else old
                new = replace(
                    new,
                    title=new.title or old.title,
                    text=body.text,
                    is_html=old.is_html if body.text == old.text else new.is_html,
                    url=new.url or old.url,
                    fields=old.titled_fields | new.fields,
                )
            records.append(new)
        return records

    with_fields = [id for id, values in hits.items() if values]
    frames = ((origin, frame_of(completed(list(ids)))) for ids in in_chunks(with_fields, 2000))
    return store_documents(campaign=campaign, frames=frames, replace=True)


def _next_name(campaign: Campaign, name: str) -> str:
    taken = set(campaign.runs.values_list("name", flat=True))
    return next(each for n in count(1) if (each := f"{name}-{n}" if n > 1 else name) not in taken)
