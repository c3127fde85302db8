"""Building a campaign's pool, or building it again. Judgments are never changed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Q, QuerySet

from campaigns.documents.stored import text_digests
from campaigns.models import Campaign
from campaigns.storage.database import in_chunks, writing
from campaigns.storage.sql import execute_for_each
from campaigns.topics import ensure_topics, near_miss_note
from poolhouse_core.refusal import Refusal
from poolhouse_core.report import Progress, Report, counted, unwatched
from pooling.models import BY_SAMPLE, Pool, PoolEntry, Run
from pooling.pools.entries import NewEntry, change_pool
from pooling.pools.priority import top_priority
from pooling.pools.selection import PoolSpec, Readable, Selection, select
from pooling.runs.runset import RunSet, TopicRuns
from pooling.runs.store import load_runs
from pooling.strategies import BY_DEPTH, STRATEGIES, strategy

# A build replaces the entries that an earlier one made, and leaves any others.
BUILT = [*STRATEGIES, BY_SAMPLE]


@dataclass(frozen=True)
class PooledRuns:
    """The runs that a pool draws on, and their rankings by topic."""

    runs: list[Run]
    topics: dict[str, TopicRuns]
    left_out: int


def pooled_runs(campaign: Campaign, runs_per_team: int | None = None) -> PooledRuns:
    runs, runset = load_runs(campaign)
    if not runs:
        raise Refusal("There is nothing to pool yet. Add runs first.")
    keys = pooled_topics(campaign, runset).values() if campaign.topics.exists() else runset.topics
    places = top_priority(runs, runs_per_team)
    topics = {key: runset[key].only(places) for key in keys}
    return PooledRuns([runs[place] for place in places], topics, len(runs) - len(places))


def build_pool(
    *,
    campaign: Campaign,
    keep: QuerySet[PoolEntry] | None = None,
    readable: Readable | None = None,
    progress: Progress = unwatched,
    **spec_fields: Any,
) -> Report:
    """Store the pool that `PoolSpec(**spec_fields)` selects. For an adaptive one, its warm-up.

    The entries in `keep` stay pooled in any case.
    """
    spec = PoolSpec(**spec_fields)
    progress("Choosing the pairs")
    sources = pooled_runs(campaign, spec.runs_per_team)
    selection = select(spec, sources.topics, readable)
    chosen = [
        (key, document, BY_DEPTH if rank <= selection.whole_depths[key] else spec.strategy, rank)
        for key, codes in selection.codes.items()
        for topic in [sources.topics[key]]
        for document, rank in zip(
            topic.documents[codes].to_list(), topic.best_ranks[codes].tolist(), strict=True
        )
    ]
    progress(f"Storing {counted(len(chosen), 'pair')}")
    added, notes = replace_pool(
        campaign,
        sources,
        chosen,
        keep,
        strategy=spec.strategy,
        depth=selection.depth,
        budget=spec.budget,
        warm_up=selection.warm_up,
        per_topic=spec.per_topic,
        runs_per_team=spec.runs_per_team,
    )
    documents = {document for _, document, _, _ in chosen}
    if without_text := len(documents) - len(text_digests(campaign, documents)):
        notes.append(f"No text is stored for {counted(without_text, 'pooled document')}.")
    new_pairs = f"{added:,} {'is' if added == 1 else 'are'} new"
    return Report(f"{describe(spec, selection)}; {new_pairs}.", notes=notes)


def replace_pool(
    campaign: Campaign,
    sources: PooledRuns,
    chosen: Iterable[tuple[str, str, str, int]],
    keep: QuerySet[PoolEntry] | None = None,
    **fields: Any,
) -> tuple[int, list[str]]:
    """Store a pool or a sample in one transaction. Returns how many pairs are new, and notes.

    `chosen` has each pair's topic, document, reason and best rank. `fields` are the Pool's.
    """
    notes = []
    with writing(campaign):
        now = set(campaign.runs.values_list("rankings_blob", flat=True))
        if any(run.rankings_blob not in now for run in sources.runs):
            raise Refusal("The runs' ids were mapped meanwhile. Nothing was changed: try again.")
        if not campaign.topics.exists():
            made = ensure_topics(campaign, sources.topics)
            notes.append(
                f"The campaign had no topics, so it took {len(made):,} from the runs. "
                "Import their text before anyone judges."
            )
        topic_ids = dict(campaign.topics.values_list("key", "pk"))
        entries = [
            NewEntry(topic_ids[pair[0]], *pair[1:]) for pair in chosen if pair[0] in topic_ids
        ]
        built = PoolEntry.objects.filter(
            topic__campaign=campaign, topic__excluded_because="", reason__in=BUILT
        )
        dropped = set(built.values_list("topic", "document")) - {entry[:2] for entry in entries}
        dropped -= set() if keep is None else set(keep.values_list("topic", "document"))
        added = change_pool(campaign, add=entries, drop=dropped)
        before = Pool.objects.filter(campaign=campaign).values_list("pk", flat=True).first()
        Pool(pk=before, campaign=campaign, **fields).save()
        campaign.topics.update(pooled=Q(excluded_because=""))
        campaign.runs.update(pooled_depth=0)
        for chunk in in_chunks([run.pk for run in sources.runs]):
            Run.objects.filter(pk__in=chunk).update(pooled_depth=fields["depth"])
    if sources.left_out:
        notes.append(f"Left out for their priority: {counted(sources.left_out, 'run')}.")
    if dropped:
        notes.append(f"{counted(len(dropped), 'pair')} left the pool. Their judgments still count.")
    return len(added), notes


def keep_in_pool(campaign: Campaign, entries: Sequence[NewEntry]) -> None:
    """Pool these pairs so that no later build drops them, even those that a build pooled."""
    with writing(campaign):
        change_pool(campaign, add=entries)
        execute_for_each(
            "UPDATE pooling_poolentry SET reason = %s WHERE topic_id = %s AND document = %s",
            ((entry.reason, entry.topic_id, entry.document) for entry in entries),
        )


def describe(spec: PoolSpec, selection: Selection) -> str:
    size = f"{counted(selection.size, 'pair')} in {counted(len(selection.codes), 'topic')}"
    kind, shallowest = strategy(spec.strategy), min(selection.whole_depths.values())
    if kind.adaptive:
        return (
            f"{kind.title} takes the pool to {counted(selection.final_size, 'pair')} of the "
            f"depth-{selection.depth} pool as judging goes on. "
            f"The warm-up to depth {selection.warm_up} has {size}"
        )
    if spec.strategy != BY_DEPTH:
        return f"The {kind.title.lower()} pool, from depth {selection.depth}, has {size}"
    if shallowest < selection.depth:
        return f"At depths from {shallowest} to {selection.depth}, the pool has {size}"
    return f"The depth-{selection.depth} pool has {size}"


def pooled_topics(campaign: Campaign, runset: RunSet) -> dict[int, str]:
    """The topics that count and that some run answers, by primary key."""
    included = dict(campaign.topics.filter(excluded_because="").values_list("pk", "key"))
    answered = {pk: key for pk, key in included.items() if key in runset.topics}
    if not answered:
        hint = near_miss_note(set(included.values()), runset.topics) or "Check the topic ids."
        raise Refusal(f"No run answers any of the campaign's topics. {hint}")
    return answered
