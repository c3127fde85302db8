"""A campaign's scores, current to the last judgment or as of a release."""

import threading
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from assessments.judgments.derive import derive_pending
from assessments.judgments.latest import PAIR
from assessments.judgments.qrels import IS_FIRM, LiveQrels
from assessments.models import OfficialGrade
from campaigns.models import Campaign
from campaigns.storage.cache import Cache
from evaluation.models import Release
from evaluation.releases.runs import runs_at
from evaluation.releases.store import collection_size_at, qrels_at, sample_at
from evaluation.scores.gather import gather
from evaluation.scores.incremental import ScoreCache
from poolhouse_core.measures import Measure
from poolhouse_core.measures.coverage import DEEPEST_COVERAGE
from poolhouse_core.measures.hits import Floats
from poolhouse_core.measures.rankings import Rankings
from poolhouse_core.statistics.unjudged import TopResults
from pooling.models import Run
from pooling.runs.encoding import Codes
from pooling.runs.runset import RunSet


@dataclass(frozen=True)
class Scores:
    runs: list[Run]
    runset: RunSet
    # The judged topics, in byte order, and for each the grade of every document code.
    topics: list[str]
    grades: list[Codes]
    # In no particular order.
    qrels: pl.DataFrame
    # Runs by topics.
    per_topic: dict[Measure, Floats]
    threshold: int
    collection_size: int | None
    # Why a measure has no values: the collection's size is missing or too small.
    unavailable: dict[Measure, str] = field(default_factory=dict)
    # By topic, with a mean of 1, if the reader asked for weighted scores.
    weights: Floats | None = None

    def summary(self, measure: Measure) -> Floats:
        """One score a run. It is NaN before any judgment, and where a set has no such score."""
        scores = measure.summarize(self.per_topic[measure], self.weights)
        exists = bool(self.topics) and measure not in self.unavailable
        return np.where((self.runset.ranked | measure.is_set_measure) & exists, scores, np.nan)

    @property
    def model_labels(self) -> int:
        """How many lines of the qrels are a model's."""
        return int((self.qrels["basis"] == OfficialGrade.Basis.MODEL.value).sum())

    @property
    def outdated(self) -> int:
        """How many lines of the qrels are for a text that was replaced."""
        return int(self.qrels["outdated"].sum())

    def top_results(self, undrawn: pl.DataFrame | None, has_pool: bool) -> TopResults:
        """`undrawn` are the pairs that a sample left out, which its estimates allow for."""
        runset, qrels = self.runset.top(DEEPEST_COVERAGE), self.qrels.select(*PAIR, "grade")
        retrieved = self.runset.lengths(self.topics).ravel()

        def rankings(lines: pl.DataFrame) -> Rankings:
            grades = self.grades if lines is qrels else runset.grades(lines, self.topics)
            found = gather(runset, qrels, self.topics, grades=grades)
            size = self.collection_size
            return replace(
                found, retrieved=retrieved, threshold=self.threshold, collection_size=size
            )

        listed = qrels
        if undrawn is not None:
            marked = undrawn.select(*PAIR, grade=pl.lit(-1, pl.Int32))
            listed = pl.concat([qrels.filter(pl.col("grade") >= 0), marked])
            listed = listed.unique(PAIR, keep="first")
        now = firm = rankings(listed)
        if (loose := self.qrels.filter(~IS_FIRM)).height:
            firm = rankings(listed.join(loose, PAIR, "anti"))
        return TopResults(
            now, np.arange(len(now)) % len(runset), firm, not has_pool, hashes=runset.hashes
        )

    def over(self, topics: Collection[str]) -> "Scores":
        """The same as if only these topics were judged."""
        kept = [place for place, topic in enumerate(self.topics) if topic in topics]
        return replace(
            self,
            topics=[self.topics[place] for place in kept],
            grades=[self.grades[place] for place in kept],
            qrels=self.qrels.filter(pl.col("topic").is_in(list(topics))),
            per_topic={measure: values[:, kept] for measure, values in self.per_topic.items()},
        )

    def weighted(self, weights: Mapping[str, float]) -> "Scores":
        """A topic without a weight counts as 1, and one of weight 0 is left out."""
        kept = {topic for topic in self.topics if weights.get(topic, 1) > 0}
        scores = self if len(kept) == len(self.topics) else self.over(kept)
        values = np.array([weights.get(topic, 1) for topic in scores.topics], float)
        return replace(scores, weights=values / values.mean() if kept else None)


class _CampaignScores:
    def __init__(self, cache: ScoreCache, frozen: pl.DataFrame | None) -> None:
        self.cache, self.frozen, self.live = cache, frozen, LiveQrels()
        # Readers who arrive together share one round of scoring.
        self.lock = threading.Lock()


_live: Cache[_CampaignScores] = Cache(bytes_of=lambda kept: kept.cache.runset.nbytes)
_released: Cache[_CampaignScores] = Cache(bytes_of=lambda kept: kept.cache.runset.nbytes)


def live_scores(campaign: Campaign, measures: Sequence[Measure]) -> Scores:
    return scores_at(campaign, None, measures)


def scores_at(campaign: Campaign, release: Release | None, measures: Sequence[Measure]) -> Scores:
    runs, runset = runs_at(campaign, release)
    threshold, size = (release or campaign).threshold, collection_size_at(campaign, release)
    kept = (_released if release else _live).get(
        release.qrels_blob if release else campaign.uid,
        (runset, threshold, size),
        lambda: _CampaignScores(
            ScoreCache(runset, threshold, size), qrels_at(campaign, release) if release else None
        ),
    )
    sample = sample_at(campaign, release) if any(each.is_estimate for each in measures) else None
    if not release:
        derive_pending(campaign)
    fields = "pk", "revision", "key", "excluded_because"
    current = [] if release else list(campaign.topics.values_list(*fields))
    with kept.lock:
        if (qrels := kept.frozen) is None:
            changes = kept.live.catch_up(campaign, {pk: revision for pk, revision, *_ in current})
            if changes is not None:
                kept.cache.invalidate(changes)
            qrels = kept.live.qrels
        if excluded := [key for *_, key, reason in current if reason]:
            qrels = qrels.filter(~pl.col("topic").is_in(excluded))
        topics = sorted(qrels["topic"].unique())
        grades = kept.cache.grades(qrels, topics)
        per_topic, unavailable = kept.cache.score(qrels, topics, measures, sample)
    return Scores(runs, runset, topics, grades, qrels, per_topic, threshold, size, unavailable)
