"""Adding and changing a campaign's topics, and their Boolean queries."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from json import dumps
from pathlib import Path

from campaigns.id_mappings import ASK, MAP, proposal_for_topic_file, record_accepted, require_answer
from campaigns.language.boolean_syntax import parse_boolean
from campaigns.models import Campaign, Topic
from campaigns.signals import topics_changed
from campaigns.storage.database import writing
from poolhouse_core.formats.boolean_queries import read_boolean_queries
from poolhouse_core.formats.files import InputFile, some_files
from poolhouse_core.formats.options import DEFAULTS, ReadOptions
from poolhouse_core.formats.problems import Problem
from poolhouse_core.formats.records import TopicRecord
from poolhouse_core.formats.topics import read_topics
from poolhouse_core.ids.near_misses import near_misses
from poolhouse_core.refusal import Refusal, message
from poolhouse_core.report import Outcome, Progress, Report, counted, some_of, unwatched

FAULTS_SHOWN = 20


def import_topics(
    *,
    campaign: Campaign,
    files: Iterable[Path | InputFile],
    options: ReadOptions = DEFAULTS,
    replace: bool = False,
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
    whose = some_of([outcome.subject for outcome in outcomes], 3)
    given = [*dict.fromkeys(record.id for record in records)]
    proposal = proposal_for_topic_file(campaign, given, eager=ids == MAP)
    require_answer(ids, [proposal.describe(whose)] if proposal else [])
    pairs = proposal.pairs if proposal and ids == MAP else {}
    records = [TopicRecord(**vars(each) | {"id": pairs.get(each.id, each.id)}) for each in records]
    with writing(campaign):
        report = store_topics(campaign=campaign, records=records, replace=replace)
        if proposal and pairs:
            report.notes.append(record_accepted(campaign, proposal, whose))
    report.outcomes = outcomes
    return report


def store_topics(
    *, campaign: Campaign, records: Sequence[TopicRecord], replace: bool = False
) -> Report:
    given: dict[str, TopicRecord] = {}
    for record in records:
        if given.setdefault(record.id, record) != record:
            raise Refusal(f"Topic {record.id} comes twice, with different text. Keep one of them.")
    with writing(campaign):
        known = {topic.key: topic for topic in campaign.topics.all()}
        added, reworded, overwritten = [], [], []
        for key, record in given.items():
            wording = (record.title, record.description, record.narrative)
            topic = known.get(key) or Topic(campaign=campaign, key=key)
            if key not in known:
                added.append(topic)
            elif topic.wording != wording:
                reworded.append(topic)
                # A table of results may have given an id as the title.
                if any(topic.wording) and topic.wording != (key, "", ""):
                    overwritten.append(key)
            topic.title, topic.description, topic.narrative = wording
        if overwritten and not replace:
            raise Refusal(
                message(
                    "The campaign has these topics with other text: {}. Overwrite them with "
                    "{--replace}; their judgments are kept.",
                    some_of(overwritten),
                )
            )
        Topic.objects.bulk_create(added, batch_size=1000)
        Topic.objects.bulk_update(reworded, ["title", "description", "narrative"], batch_size=200)
        topics_changed.send(Campaign, campaign=campaign)
    summary = f"Added {counted(len(added), 'topic')}"
    if reworded:
        summary += f" and updated {len(reworded):,}"
    if unchanged := len(given) - len(added) - len(reworded):
        summary += f"; {unchanged:,} already there"
    lookalikes = near_miss_note(known, given)
    return Report(f"{summary}.", notes=[lookalikes] if lookalikes else [])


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
    if topic.key.split() != [topic.key] or topic.key.startswith("#"):
        raise Refusal("A topic's id is one word, as it is in runs and qrels: 401, or q7.")
    with writing(campaign):
        if campaign.topics.filter(key=topic.key).exclude(pk=topic.pk).exists():
            raise Refusal(f"There is already a topic {topic.key}. Edit it, or choose another id.")
        # Never `revision`: a judgment may have raised it since the topic was read.
        edited = ["title", "description", "narrative", "excluded_because"]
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


def topic_lines(campaign: Campaign) -> Iterator[str]:
    for topic in campaign.topics.all():
        yield dumps(asdict(TopicRecord(topic.key, *topic.wording)), ensure_ascii=False) + "\n"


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
