"""Adding and changing a campaign's topics, and their Boolean queries."""

import dataclasses
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from json import dumps
from pathlib import Path

from campaigns.id_mappings import ASK, MAP, proposal_for_topic_file, record_accepted, require_answer
from campaigns.language.boolean_syntax import parse_boolean
from campaigns.models import Campaign, Topic
from campaigns.signals import topics_changed
from campaigns.storage.database import writing
from campaigns.storage.sql import execute_for_each
from poolhouse_core.formats.boolean_queries import read_boolean_queries
from poolhouse_core.formats.files import InputFile, some_files
from poolhouse_core.formats.options import DEFAULTS, ReadOptions
from poolhouse_core.formats.problems import Problem
from poolhouse_core.formats.records import TopicRecord
from poolhouse_core.formats.topics import read_topics
from poolhouse_core.ids.near_misses import near_misses
from poolhouse_core.ids.spaces import is_valid_id
from poolhouse_core.ids.topic_ids import propose_by_query
from poolhouse_core.query_logs import sample_queries
from poolhouse_core.refusal import Refusal, message
from poolhouse_core.report import Outcome, Progress, Report, counted, some_of, unwatched

FAULTS_SHOWN = 20


def import_topics(
    *,
    campaign: Campaign,
    files: Iterable[Path | InputFile],
    options: ReadOptions = DEFAULTS,
    replace: bool = False,
    sample: int | None = None,
    by: str = "",
    seed: int = 0,
    ids: str = ASK,
    progress: Progress = unwatched,
) -> Report:
    records: list[TopicRecord] = []
    outcomes = []
    for file in some_files(files, "topics"):
        progress(f"Reading {file.name}")
        table = read_topics(file, options)
        records += table.topics
        outcomes.append(Outcome(file.name, counted(len(table.topics), "topic"), list(table.notes)))
    records = _each_once(records)
    if sample:
        records = sample_queries(records, sample, by, seed)
    whose = some_of([outcome.subject for outcome in outcomes], 3)
    given = [record.id for record in records]
    proposal = proposal_for_topic_file(campaign, given, eager=ids == MAP)
    require_answer(ids, [proposal.describe(whose)] if proposal else [])
    pairs = proposal.pairs if proposal and ids == MAP else {}
    records = [dataclasses.replace(each, id=pairs.get(each.id, each.id)) for each in records]
    with writing(campaign):
        report = store_topics(campaign=campaign, records=records, replace=replace)
        if proposal and pairs:
            report.notes.append(record_accepted(campaign, proposal, whose))
    report.outcomes = outcomes
    return report


def _each_once(records: Iterable[TopicRecord]) -> list[TopicRecord]:
    """A query that is in several logs has the sum of its weights."""
    found: dict[str, TopicRecord] = {}
    for record in records:
        if (first := found.setdefault(record.id, record)) is record:
            continue
        if first.wording != record.wording:
            raise Refusal(f"Topic {record.id} comes twice, with different text. Keep one of them.")
        weights = [each.weight for each in (first, record) if each.weight is not None]
        segments = {
            name: sorted({*first.segments.get(name, ()), *record.segments.get(name, ())})
            for name in first.segments | record.segments
        }
        found[record.id] = TopicRecord(
            record.id, *record.wording, sum(weights) if weights else None, segments
        )
    return list(found.values())


def store_topics(
    *, campaign: Campaign, records: Sequence[TopicRecord], replace: bool = False
) -> Report:
    """Weights and segments need no `replace`, since no judgment rests on them."""
    given = {record.id: record for record in _each_once(records)}
    with writing(campaign):
        known = {topic.key: topic for topic in campaign.topics.all()}
        added, reworded, overwritten = [], [], []
        for key, record in given.items():
            topic = known.get(key) or Topic(campaign=campaign, key=key)
            before, wording = _stored_values(topic), record.wording
            if wording == (topic.title, "", "") and not replace:
                wording = topic.wording  # A query log knows nothing of descriptions.
            # A table of results may have given an id or the query alone.
            if topic.wording not in (wording, ("", "", ""), (key, "", ""), (wording[0], "", "")):
                overwritten.append(key)
            topic.title, topic.description, topic.narrative = wording
            topic.weight = topic.weight if record.weight is None else record.weight
            topic.segments = topic.segments | record.segments
            if key not in known:
                added.append(topic)
            elif _stored_values(topic) != before:
                reworded.append(topic)
        if overwritten and not replace:
            raise Refusal(
                message(
                    "The campaign has these topics with other text: {}. Overwrite them with "
                    "{--replace}; their judgments are kept.",
                    some_of(overwritten),
                )
            )
        Topic.objects.bulk_create(added, batch_size=1000)
        execute_for_each(
            "UPDATE campaigns_topic SET title = %s, description = %s, narrative = %s, weight = %s, "
            "segments = %s WHERE id = %s",
            ((*_stored_values(topic), topic.pk) for topic in reworded),
        )
        topics_changed.send(Campaign, campaign=campaign)
    summary = f"Added {counted(len(added), 'topic')}"
    if reworded:
        summary += f" and updated {len(reworded):,}"
    if unchanged := len(given) - len(added) - len(reworded):
        summary += f"; {unchanged:,} already there"
    notes = [near_miss_note(known, given), _same_query_note(known.values(), added)]
    return Report(f"{summary}.", notes=[note for note in notes if note])


def _same_query_note(known: Iterable[Topic], added: Iterable[Topic]) -> str:
    keys = {topic.title: topic.key for topic in known if topic.title}
    twins = [f"{topic.key} (as {keys[topic.title]})" for topic in added if topic.title in keys]
    if not twins:
        return ""
    return f"New topics have the same title as earlier ones, and count apart: {some_of(twins, 3)}."


def _stored_values(topic: Topic) -> tuple[object, ...]:
    return *topic.wording, topic.weight, dumps(topic.segments, sort_keys=True)


def add_new_topics(campaign: Campaign, records: Iterable[TopicRecord]) -> list[str]:
    """Those that a file of results or ratings brings. Returns the notes that say so."""
    topics = list(campaign.topics.all())
    new = {record.id: record for record in records}
    # A query that the campaign has under another id is offered as a mapping.
    known = propose_by_query({topic.key: topic.title for topic in topics}, new)
    for key in [*(known.pairs if known else ()), *(t.key for t in topics if any(t.wording))]:
        new.pop(key, None)
    if not new:
        return []
    twins = _same_query_note(topics, (Topic(key=key, title=new[key].title) for key in new))
    return [
        store_topics(campaign=campaign, records=[*new.values()]).summary,
        *[twins] * bool(twins),
    ]


def near_miss_note(ours: Collection[str], theirs: Collection[str]) -> str:
    """A sentence about ids that nearly match the campaign's, or "" if there are none."""
    misses = near_misses(ours, theirs)
    if not misses:
        return ""
    examples = some_of([f"{given} (not {known})" for given, known in misses.items()], 3)
    return (
        f"Ids must match exactly, and {counted(len(misses), 'topic id')} here only nearly "
        f"{'matches' if len(misses) == 1 else 'match'} the campaign's: {examples}."
    )


def ensure_topics(campaign: Campaign, keys: Iterable[str]) -> list[str]:
    """Make a topic without text for each id that the campaign lacks. Returns those ids."""
    with writing(campaign):
        known = set(campaign.topics.values_list("key", flat=True))
        missing = sorted(set(keys) - known, key=natural_order)
        if missing:
            Topic.objects.bulk_create((Topic(campaign=campaign, key=key) for key in missing), 1000)
            topics_changed.send(Campaign, campaign=campaign)
    return missing


def natural_order(key: str) -> tuple[int, str]:
    """Puts 9 before 10."""
    return len(key), key


def save_topic(*, topic: Topic) -> None:
    campaign = topic.campaign
    # An id that was made from a query may hold such marks as Persian's non-joiner.
    is_stored = campaign.topics.filter(key=topic.key).exists()
    if not is_stored and (not is_valid_id(topic.key) or topic.key.startswith("#")):
        raise Refusal("A topic's id is on one line, and does not start with #: 401, or q7.")
    with writing(campaign):
        if campaign.topics.filter(key=topic.key).exclude(pk=topic.pk).exists():
            raise Refusal(f"There is already a topic {topic.key}. Edit it, or choose another id.")
        # Never `revision`: a judgment may have raised it since the topic was read.
        edited = ["title", "description", "narrative", "weight", "excluded_because"]
        topic.save(update_fields=edited if topic.pk else None)
        topics_changed.send(Campaign, campaign=campaign)


def is_in_use(topic: Topic) -> bool:
    return topic.judgments.exists() or topic.pool_entries.exists() or topic.queue_items.exists()


def delete_topic(*, topic: Topic) -> None:
    campaign = topic.campaign
    with writing(campaign):
        if is_in_use(topic):
            raise Refusal(
                f"Topic {topic.key} is pooled or judged, so it cannot be deleted. "
                "Exclude it instead, which keeps its judgments."
            )
        topic.delete()
        topics_changed.send(Campaign, campaign=campaign)


def topic_lines(campaign: Campaign, with_weights: bool = False) -> Iterator[str]:
    """Teams get no weights or segments, which say what a site's visitors search for."""
    for topic in campaign.topics.all():
        more = (topic.weight, topic.segments) if with_weights else (None, {})
        yield TopicRecord(topic.key, *topic.wording, *more).as_line()


def boolean_queries(campaign: Campaign) -> dict[str, str]:
    return dict(campaign.topics.exclude(boolean_query="").values_list("key", "boolean_query"))


def save_boolean_queries(*, campaign: Campaign, queries: Mapping[str, str]) -> int:
    """By topic id; an empty one removes the topic's query. Returns how many changed."""
    tidy = {key: query.replace("\r\n", "\n").strip() for key, query in queries.items()}
    faults = [f"Topic {key}: {fault}" for key, query in tidy.items() if (fault := _fault(query))]
    _refuse(faults)
    with writing(campaign):
        changed = [
            Topic(pk=pk, boolean_query=tidy[key])
            for pk, key, query in campaign.topics.values_list("pk", "key", "boolean_query")
            if tidy.get(key, query) != query
        ]
        Topic.objects.bulk_update(changed, ["boolean_query"], batch_size=200)
    return len(changed)


def queries_in_file(
    campaign: Campaign, file: InputFile, options: ReadOptions = DEFAULTS
) -> dict[str, str]:
    """Checked, and ready to save."""
    written = read_boolean_queries(file, options)
    known = set(campaign.topics.values_list("key", flat=True))
    meant = near_misses(known, [query.topic for query in written])
    faults = []
    for line, topic, text in written:
        if topic not in known:
            fix = f"Write {meant[topic]}, if that is meant." if topic in meant else "Add it first."
            faults.append(Problem(file.name, line, f"The campaign has no topic {topic}.", fix))
        elif fault := _fault(text):
            faults.append(Problem(file.name, line, f"Topic {topic}:", fault))
    _refuse([fault.text for fault in faults])
    return {query.topic: query.text for query in written if query.text}


def _fault(query: str) -> str:
    try:
        if query:
            parse_boolean(query)
    except Refusal as refusal:
        return str(refusal)
    return ""


def _refuse(faults: list[str]) -> None:
    if len(faults) > FAULTS_SHOWN:
        faults = [*faults[:FAULTS_SHOWN], f"And {len(faults) - FAULTS_SHOWN:,} more."]
    if faults:
        raise Refusal(*faults)
