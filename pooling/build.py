"""Building a campaign's pool, or building it again. No judgment is ever touched."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

from campaigns.database import in_chunks, write_each, writing
from campaigns.documents import text_digests
from campaigns.models import Campaign
from campaigns.refusal import Refusal
from campaigns.report import Progress, Report, counted, unwatched
from campaigns.topics import ensure_topics, near_miss_note
from pooling.entries import add_to_pool, drop_from_pool
from pooling.models import Pool, PoolEntry, Run
from pooling.models.pool import BY_SAMPLE
from pooling.priority import top_priority
from pooling.recipe import Recipe
from pooling.runset import RunSet, TopicRuns
from pooling.selection import Selection, select
from pooling.store import load_runs
from pooling.strategies import BY_DEPTH, STRATEGIES, strategy

# A build replaces the entries that an earlier one made, and leaves any others.
BUILT = [*STRATEGIES, BY_SAMPLE]


@dataclass(frozen=True)
class Sources:
    """The runs that a pool draws on, and their rankings by topic."""

    runs: list[Run]
    topics: dict[str, TopicRuns]
    left_out: int


def sources_of(campaign: Campaign, runs_per_team: int | None = None) -> Sources:
    runs, runset = load_runs(campaign)
    if not runs:
        raise Refusal("There is nothing to pool yet. Add runs first.")
    keys = pooled_topics(campaign, runset).values() if campaign.topics.exists() else runset.topics
    places = top_priority(runs, runs_per_team)
    topics = {key: runset[key].only(places) for key in keys}
    return Sources([runs[place] for place in places], topics, len(runs) - len(places))


def build_pool(
    *,
    campaign: Campaign,
    keep: Callable[[int], Collection[str]] = lambda topic_id: (),
    progress: Progress = unwatched,
    **asked: Any,
) -> Report:
    """Make the pool what a Recipe of the fields `asked` selects; of an adaptive one, its warm-up.

    `keep` names the documents of a topic that stay pooled in any case.
    """
    recipe = Recipe(**asked)
    sources = sources_of(campaign, recipe.runs_per_team)
    selection = select(recipe, sources.topics)
    notes = []
    if not campaign.topics.exists():
        made = ensure_topics(campaign, sources.topics)
        notes.append(
            f"The campaign had no topics, so it took {len(made):,} from the runs. "
            "Import their wording before anyone judges."
        )
    # An adaptive strategy must not go on adding to a pool that is being replaced.
    with writing(campaign):
        Pool.objects.filter(campaign=campaign).update(strategy=BY_DEPTH)
    added, dropped, documents = _store(campaign, sources, selection, recipe, keep, progress)
    record_pool(
        campaign=campaign,
        runs=sources.runs,
        strategy=recipe.strategy,
        depth=selection.depth,
        budget=recipe.budget,
        warm_up=selection.warm_up,
        per_topic=recipe.per_topic,
        runs_per_team=recipe.runs_per_team,
    )
    if sources.left_out:
        notes.append(f"Left out for their priority: {counted(sources.left_out, 'run')}.")
    if dropped:
        notes.append(f"{counted(dropped, 'pair')} left the pool. Their judgments still count.")
    if without_text := len(documents) - len(text_digests(campaign, documents)):
        notes.append(f"No text is stored for {counted(without_text, 'pooled document')}.")
    new_pairs = f"{added:,} {'is' if added == 1 else 'are'} new"
    return Report(f"{describe(recipe, selection)}; {new_pairs}.", notes=notes)


def _store(
    campaign: Campaign,
    sources: Sources,
    selection: Selection,
    recipe: Recipe,
    keep: Callable[[int], Collection[str]],
    progress: Progress,
) -> tuple[int, int, set[str]]:
    """Returns how many pairs were added and dropped, and the documents selected."""
    topic_ids = dict(campaign.topics.values_list("key", "pk"))
    tally: Counter[str] = Counter()
    documents: set[str] = set()

    def store_topic(key: str) -> None:
        progress(f"Pooling topic {key}", tally["topics"] / len(sources.topics))
        topic, codes, topic_id = sources.topics[key], selection.codes[key], topic_ids[key]
        ids = topic.documents.gather(codes).to_list()
        best = dict(zip(ids, topic.best_ranks[codes].tolist(), strict=True))
        whole = {each: rank for each, rank in best.items() if rank <= selection.whole_depths[key]}
        before = PoolEntry.objects.filter(topic_id=topic_id, reason__in=BUILT)
        gone = set(before.values_list("document", flat=True)).difference(best, keep(topic_id))
        drop_from_pool(campaign=campaign, topic_id=topic_id, documents=sorted(gone))
        # The first reason that fits a pair is the one recorded.
        for reason, ranks in ({BY_DEPTH: whole} | {recipe.strategy: best}).items():
            new = add_to_pool(campaign=campaign, topic_id=topic_id, best_ranks=ranks, reason=reason)
            tally["added"] += len(new)
        tally.update(topics=1, dropped=len(gone))
        documents.update(best)

    write_each(campaign, sources.topics, store_topic)
    return tally["added"], tally["dropped"], documents


def record_pool(*, campaign: Campaign, runs: Sequence[Run], **fields: Any) -> None:
    """Note how the pool was just built, and from which runs. Other fields take their defaults."""
    with writing(campaign):
        before = Pool.objects.filter(campaign=campaign).values_list("pk", flat=True).first()
        Pool(pk=before, campaign=campaign, **fields).save()
        campaign.runs.update(pooled_depth=0)
        for chunk in in_chunks([run.pk for run in runs]):
            Run.objects.filter(pk__in=chunk).update(pooled_depth=fields["depth"])


def describe(recipe: Recipe, selection: Selection) -> str:
    size = f"{counted(selection.size, 'pair')} in {counted(len(selection.codes), 'topic')}"
    kind, shallowest = strategy(recipe.strategy), min(selection.whole_depths.values())
    if kind.adaptive:
        return (
            f"{kind.title} takes the pool to {counted(selection.final_size, 'pair')} of the "
            f"depth-{selection.depth} pool as judging goes on. "
            f"The warm-up to depth {selection.warm_up} has {size}"
        )
    if recipe.strategy != BY_DEPTH:
        return f"The {kind.title.lower()} pool, from depth {selection.depth}, has {size}"
    if shallowest < selection.depth:
        return f"At depths from {shallowest} to {selection.depth}, the pool has {size}"
    return f"The depth-{selection.depth} pool has {size}"


def pooled_topics(campaign: Campaign, runset: RunSet) -> dict[int, str]:
    """The topics that count and that some run answers, by primary key."""
    asked = dict(campaign.topics.filter(excluded_because="").values_list("pk", "key"))
    answered = {pk: key for pk, key in asked.items() if key in runset.topics}
    if not answered:
        hint = near_miss_note(set(asked.values()), runset.topics) or "Check the topic ids."
        raise Refusal(f"No run answers any of the campaign's topics. {hint}")
    return answered
