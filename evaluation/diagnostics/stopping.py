"""Whether more judging would still change anything. It is advice: the organizer decides."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl
from django.db.models import Exists, F, OuterRef

from assessments.judgments.qrels import IS_FIRM
from assessments.models import QueueItem, Tally
from assessments.planning.adaptive_state import budget_use, current_state, stopped_topics
from campaigns.models import Campaign, Topic
from campaigns.storage.cache import Cache
from evaluation.diagnostics.rescoring import Rescorer
from evaluation.diagnostics.simulation import AP
from evaluation.scores.campaign import Scores, live_scores
from poolhouse_core.measures.hits import Floats
from poolhouse_core.statistics.correlation import kendall_tau, ranks
from pooling.models import Pool, PoolEntry
from pooling.runs.runset import NEVER, topic_numbers
from pooling.strategies import BY_DEPTH, adaptive_names

FEWEST_JUDGED = 20
# The share of recent judgments that were relevant, below which stopping is advised.
LOW_YIELD = 0.05
# Kendall's tau between the runs' order now and before the recent judgments.
STABLE_TAU = 0.95

CHOSEN = pl.Schema({"topic": pl.String, "document": pl.String, "chosen": pl.Int64})

# The curves have a point at each tenth of the judgments, and the last fifth counts as recent.
POINTS, RECENT_POINTS = 10, 2


class Advice(NamedTuple):
    stop: bool
    why: str


def advise_topic(judged: int, relevant: int, recent_yield: float, unfinished: bool) -> Advice:
    if unfinished:
        return Advice(False, "Pooled pairs are still unjudged")
    if judged < FEWEST_JUDGED:
        return Advice(False, "Too early to tell")
    if 3 * relevant > judged:
        return Advice(False, "Over a third are relevant")
    if recent_yield >= LOW_YIELD:
        return Advice(False, "Still finding relevant documents")
    return Advice(True, "Few new relevant documents" if relevant else "Nothing relevant found")


def advise_campaign(*, unfinished: int, early: int, tau: float, recent_yield: float) -> Advice:
    """`unfinished` and `early` count topics. `tau` is NaN where the runs have no order."""
    if unfinished:
        return Advice(
            False,
            "Keep judging. Pairs of a fixed pool are still unjudged. They are judged in random "
            "order, so stopping now would leave unjudged documents at the top of every run.",
        )
    if early:
        return Advice(
            False, f"Keep judging. Some topics have fewer than {FEWEST_JUDGED} judgments."
        )
    if tau < STABLE_TAU:
        return Advice(False, "Keep judging. The order of the runs is still changing.")
    order = "The order of the runs is stable" if tau >= STABLE_TAU else "The runs cannot be ordered"
    if recent_yield < LOW_YIELD:
        return Advice(True, f"You can stop. {order}, and few relevant documents are turning up.")
    if tau >= STABLE_TAU:
        return Advice(
            False,
            f"Keep judging if the qrels will score other runs later: relevant documents are still "
            f"turning up. {order}, so you can stop if you only need to compare these runs.",
        )
    return Advice(False, "Keep judging. Relevant documents are still turning up.")


def in_pooling_order(campaign: Campaign, scores: Scores) -> tuple[Rescorer, pl.DataFrame]:
    """For each line of the rescorer: topic, relevant, its 1-based `step` in the topic and the
    topic's `steps`. A pair that no run returned, found by search perhaps, has step 0.

    Steps follow best rank, then an adaptive strategy's choices. The time of judging would not
    do: a fixed pool is judged in random order, and imported qrels have no order.
    """
    qrels = scores.qrels.filter(pl.col("grade") >= 0, IS_FIRM)
    topics = sorted(qrels["topic"].unique())
    rescorer = Rescorer(scores.runset, qrels, topics, threshold=scores.threshold)
    entries = PoolEntry.objects.filter(topic__campaign=campaign, reason__in=adaptive_names())
    chosen = pl.DataFrame(
        list(entries.values_list("topic__key", "document", "pk")), CHOSEN, orient="row"
    )
    best_ranks = rescorer.best_ranks(np.full(len(scores.runs), NEVER))
    returned = pl.col("best_rank") < NEVER
    return rescorer, (
        rescorer.qrels.with_row_index("line")
        .with_columns(
            pl.col("topic").cast(str),
            best_rank=pl.Series(best_ranks),
            relevant=pl.Series(rescorer.relevant),
        )
        .join(chosen, on=["topic", "document"], how="left")
        # A hash breaks ties, because ids often follow a document's source or date.
        .sort("chosen", "best_rank", pl.col("document").hash())
        .with_columns(
            step=returned.cum_sum().over("topic") * returned, steps=returned.sum().over("topic")
        )
        .sort("line")
        .select("topic", "relevant", pl.col("step", "steps").cast(pl.Int64))
    )


@dataclass(frozen=True, eq=False)
class Point:
    judged: int
    relevant: int
    # Each run's AP at this point, and with every judgment.
    then: Floats
    now: Floats

    @cached_property
    def tau(self) -> float:
        """NaN where every run ties."""
        return kendall_tau(self.now, self.then)

    @property
    def largest_move(self) -> int:
        return int(np.abs(ranks(self.then) - ranks(self.now)).max(initial=0))


@dataclass(frozen=True, eq=False)
class Trend:
    """Of thousands of topics a page shows a few, so points are made when they are read."""

    # Each by point, and `scores` then by run.
    judged: list[int]
    relevant: list[int]
    scores: Floats

    def point(self, number: int) -> Point:
        return Point(
            self.judged[number], self.relevant[number], self.scores[number], self.scores[-1]
        )

    @cached_property
    def points(self) -> list[Point]:
        return list(map(self.point, range(POINTS)))

    @cached_property
    def now(self) -> Point:
        return self.point(-1)

    @cached_property
    def before(self) -> Point:
        return self.point(-1 - RECENT_POINTS)

    @property
    def recent_judged(self) -> int:
        return self.now.judged - self.before.judged

    @property
    def recent_relevant(self) -> int:
        return self.now.relevant - self.before.relevant

    @property
    def recent_yield(self) -> float:
        return self.recent_relevant / self.recent_judged if self.recent_judged else 0.0


@dataclass(frozen=True)
class Trends:
    version: Hashable
    overall: Trend
    topics: dict[str, Trend]


_trends: Cache[Trends | None] = Cache(size=4)


def trends_of(campaign: Campaign) -> Trends | None:
    """None until there are runs, and grades other than a model's."""
    version = (
        campaign.uid,
        campaign.threshold,
        *campaign.runs.filter(withdrawn=False).values_list("rankings_blob", flat=True),
        *campaign.topics.values_list("pk", "revision", "excluded_because"),
        *Pool.objects.filter(campaign=campaign).values_list("build", flat=True),
    )
    return _trends.get(campaign.uid, version, lambda: _measure(campaign, version))


def _measure(campaign: Campaign, version: Hashable) -> Trends | None:
    scores = live_scores(campaign, [])
    if not (scores.runs and scores.qrels.height):
        return None
    rescorer, lines = in_pooling_order(campaign, scores)
    if lines.is_empty():
        return None
    keys = sorted(lines["topic"].unique())
    topic = topic_numbers(lines, keys).to_numpy()
    stages = [
        (lines["step"] * POINTS <= lines["steps"] * point).to_numpy()
        for point in range(1, POINTS + 1)
    ]
    # Each by topic and point.
    ap = np.stack([rescorer.per_topic(AP, kept)[scores.runset.ranked].T for kept in stages], 1)
    judged, relevant = (
        np.stack([np.bincount(topic[kept & counted], minlength=len(keys)) for kept in stages], 1)
        for counted in (True, rescorer.relevant)
    )
    overall = Trend(judged.sum(0).tolist(), relevant.sum(0).tolist(), ap.sum(0))
    by_topic = map(Trend, judged.tolist(), relevant.tolist(), ap)
    return Trends(version, overall, dict(zip(keys, by_topic, strict=True)))


NOTHING_YET = Trend([0] * POINTS, [0] * POINTS, np.empty((POINTS, 0)))


@dataclass(frozen=True)
class TopicReview:
    topic: Topic
    trend: Trend
    unfinished: bool
    # What an adaptive strategy has yet to choose, and whether the organizer has stopped it.
    to_come: int
    stopped: bool

    @property
    def advice(self) -> Advice:
        now = self.trend.now
        return advise_topic(now.judged, now.relevant, self.trend.recent_yield, self.unfinished)


@dataclass(frozen=True)
class StoppingReview:
    adaptive: bool
    advice: Advice
    topics: list[TopicReview]


def review(campaign: Campaign, trends: Trends) -> StoppingReview:
    state = current_state(campaign)
    to_come = budget_use(state).to_come if state else {}
    stopped = stopped_topics(campaign) if state else set()
    tallies = Tally.objects.filter(topic__campaign=campaign)
    to_judge = dict(tallies.values_list("pk", F("open") + F("taken") + F("held_back")))
    warming_up = _with_warm_up_unjudged(campaign) if state else set()
    topics = []
    for topic in campaign.topics.filter(excluded_because=""):
        waiting = to_judge.get(topic.pk, 0)
        if waiting or topic.key in trends.topics:
            unfinished = topic.pk in warming_up if state else bool(waiting)
            trend = trends.topics.get(topic.key, NOTHING_YET)
            status = unfinished, to_come.get(topic.pk, 0), topic.pk in stopped
            topics.append(TopicReview(topic, trend, *status))
    active = [each for each in topics if not each.stopped]
    advice = advise_campaign(
        unfinished=sum(each.unfinished for each in topics),
        # A topic that is small and finished does not hold up the rest, unless most are like it.
        early=sum(each.trend.now.judged < FEWEST_JUDGED for each in active if each.to_come)
        or trends.overall.now.judged < FEWEST_JUDGED * len(active),
        tau=trends.overall.before.tau,
        recent_yield=trends.overall.recent_yield,
    )
    return StoppingReview(bool(state), advice, topics)


def _with_warm_up_unjudged(campaign: Campaign) -> set[int]:
    in_warm_up = PoolEntry.objects.filter(
        topic=OuterRef("topic"), document=OuterRef("document"), reason=BY_DEPTH
    )
    waiting = QueueItem.objects.filter(Exists(in_warm_up), topic__campaign=campaign, owed__gt=0)
    return set(waiting.values_list("topic", flat=True).distinct())
