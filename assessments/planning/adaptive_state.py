"""An adaptive strategy's view of a campaign, and what is left of its budget.

All of it is read from the pool and the official grades, so it is right after an undo or a restart,
and in every process.
"""

from collections.abc import Collection, Hashable
from dataclasses import dataclass

import numpy as np

from assessments.models import Plan
from assessments.queue.state import STATES, plan_of
from campaigns.documents.stored import text_digests
from campaigns.models import Campaign
from campaigns.storage.cache import Cache
from campaigns.storage.database import writing
from campaigns.storage.sql import select
from poolhouse_core.report import counted
from pooling.models import Pool, StoppedTopic
from pooling.pools.selection import pairs_within
from pooling.runs.store import load_runs
from pooling.strategies import Candidates, TopicPool, strategy
from pooling.strategies.base import NO_RUN

TOPICS = (
    f"SELECT id, revision, COALESCE({' + '.join(f'y.{state}' for state in STATES)}, 0) "
    "FROM campaigns_topic t LEFT JOIN assessments_tally y ON y.topic_id = t.id "
    "WHERE campaign_id = %s"
)


class AdaptiveState:
    """Once made, use it only inside `writing`, which admits one thread at a time."""

    def __init__(self, campaign: Campaign, pool: Pool, plan: Plan, topics: dict[int, str]) -> None:
        self.campaign, self.pool = campaign, pool
        runs, runset = load_runs(campaign)
        pooled_runs = [place for place, run in enumerate(runs) if run.pooled_depth]
        self.run_ids = [runs[place].pk for place in pooled_runs]
        self.places = {topic_id: place for place, topic_id in enumerate(topics)}
        self.states = [
            TopicPool(Candidates(key, runset[key].only(pooled_runs), pool.depth))
            for key in topics.values()
        ]
        self._numbers = [
            {document: number for number, document in enumerate(state.candidates.ids)}
            for state in self.states
        ]
        documents = {document for numbers in self._numbers for document in numbers}
        readable: Collection[str] = documents
        if not plan.queue_without_text:
            readable = text_digests(campaign, documents)
        self._readable = [
            np.array([document in readable for document in numbers], bool)
            for numbers in self._numbers
        ]
        self._read_at: dict[int, Hashable] = {}
        self.strategy = strategy(pool.strategy)(self.states)
        self.refresh()

    def refresh(self) -> None:
        """Read again each topic whose grades or pool have changed."""
        for topic_id, revision, pooled in select(TOPICS, self.campaign.pk):
            if topic_id in self.places and self._read_at.get(topic_id) != (revision, pooled):
                self.states[self.places[topic_id]] = self._read(topic_id)
                self._read_at[topic_id] = revision, pooled

    def for_update(self, topic_id: int) -> TopicPool:
        """A topic's state. It is read again next time, since the change may be rolled back."""
        self._read_at.pop(topic_id, None)
        return self.states[self.places[topic_id]]

    def unreadable(self, depth: int) -> list[str]:
        """The documents to this depth that are skipped for lack of text, listed once per topic."""
        return [
            state.candidates.ids[number]
            for readable, state in zip(self._readable, self.states, strict=True)
            for number in np.flatnonzero(~readable & ~state.judged).tolist()
            if state.candidates.best_ranks[number] <= depth
        ]

    def _read(self, topic_id: int) -> TopicPool:
        place = self.places[topic_id]
        state, numbers = TopicPool(self.states[place].candidates), self._numbers[place]
        state.free &= self._readable[place]
        run_places = {pk: run for run, pk in enumerate(self.run_ids)}
        entries = select(
            "SELECT document, offered_by_id FROM pooling_poolentry WHERE topic_id = %s", topic_id
        )
        state.spent = len(entries)
        for document, run_id in entries:
            if (number := numbers.get(document)) is not None:
                state.free[number] = False
                state.offered_by[number] = run_places.get(run_id, NO_RUN)
        # A model's label does not spare a pair from being judged, so the strategy ignores it.
        for document, grade in select(
            "SELECT document, grade FROM assessments_officialgrade "
            "WHERE topic_id = %s AND grade >= 0 AND basis <> 'model'",
            topic_id,
        ):
            if (number := numbers.get(document)) is not None:
                state.learn(number, grade >= self.campaign.threshold)
        return state


_states: Cache[AdaptiveState] = Cache(size=4)


def current_state(campaign: Campaign) -> AdaptiveState | None:
    """None unless the pool is adaptive. Call it outside `writing`: it may load the runs."""
    # This runs for every judgment, so the common case avoids the ORM.
    for (name,) in select("SELECT strategy FROM pooling_pool WHERE campaign_id = %s", campaign.pk):
        if Pool(strategy=name).adaptive and (pool := Pool.objects.get(campaign=campaign)).adaptive:
            return _state_of(campaign, pool)
    return None


def _state_of(campaign: Campaign, pool: Pool) -> AdaptiveState:
    plan = plan_of(campaign)
    topics, runs, documents = (
        select(f"{query} AND campaign_id = %s ORDER BY id", campaign.pk)
        for query in (
            "SELECT id, key FROM campaigns_topic WHERE excluded_because = ''",
            "SELECT rankings_blob FROM pooling_run WHERE pooled_depth > 0 AND NOT withdrawn",
            "SELECT id, size FROM campaigns_documentbatch WHERE complete",
        )
    )
    version = pool.build, campaign.threshold, plan.queue_without_text, *topics, *runs, *documents
    return _states.get(
        campaign.uid, version, lambda: AdaptiveState(campaign, pool, plan, dict(topics))
    )


def warm_up_without_text(campaign: Campaign) -> list[str]:
    """The documents that join an adaptive pool as soon as they have text."""
    adaptive = current_state(campaign)
    return adaptive.unreadable(adaptive.pool.warm_up) if adaptive else []


def judgments_per_pair(plan: Plan) -> float:
    return plan.overlap + plan.second_opinion_percent / 100


def stopped_topics(campaign: Campaign) -> set[int]:
    return set(StoppedTopic.objects.filter(topic__campaign=campaign).values_list("pk", flat=True))


def allowances(adaptive: AdaptiveState) -> dict[int, int]:
    """The pairs still to be chosen for each topic. A stopped topic's share goes to the others."""
    adaptive.refresh()
    room = np.array([state.left for state in adaptive.states], np.int64)
    for topic_id in stopped_topics(adaptive.campaign) & adaptive.places.keys():
        room[adaptive.places[topic_id]] = 0
    shares = adaptive.strategy.allowances(_budget_in_pairs(adaptive), room)
    return dict(zip(adaptive.places, shares.tolist(), strict=True))


def _budget_in_pairs(adaptive: AdaptiveState) -> int:
    campaign = adaptive.campaign
    # Excluding a topic gives back only what was not yet spent on it.
    [(spent_on_excluded,)] = select(
        "SELECT COALESCE(SUM(judged + unjudgeable), 0) FROM assessments_tally y "
        "JOIN campaigns_topic t ON t.id = y.topic_id "
        "WHERE campaign_id = %s AND excluded_because <> ''",
        campaign.pk,
    )
    return pairs_within(adaptive.pool.budget or 0, judgments_per_pair(plan_of(campaign))) - int(
        spent_on_excluded
    )


@dataclass(frozen=True)
class BudgetUse:
    """How much of an adaptive pool's budget is used, in pairs."""

    budget: int
    pooled: int
    to_come: dict[int, int]
    unreadable: list[str]

    @property
    def all_to_come(self) -> int:
        return sum(self.to_come.values())

    @property
    def notes(self) -> list[str]:
        notes = []
        if (over := self.pooled - self.budget) > 0:
            notes.append(
                f"With what was pooled before, the pool is {counted(over, 'pair')} over the "
                "budget. No more will be chosen."
            )
        elif not over:
            notes.append("The whole budget is in the pool. Raise it to pool more pairs.")
        elif self.unreadable:
            notes.append(
                f"The strategy skips {counted(len(self.unreadable), 'pair')} whose "
                "document has no text. Upload it, or let the queue take documents without text."
            )
        return notes


def budget_use(adaptive: AdaptiveState) -> BudgetUse:
    with writing(adaptive.campaign):
        to_come = allowances(adaptive)
        pooled = sum(state.spent for state in adaptive.states)
        return BudgetUse(
            _budget_in_pairs(adaptive), pooled, to_come, adaptive.unreadable(adaptive.pool.depth)
        )
