"""How many judgments a pool would need, and converting between judgments and hours."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from assessments.judgments.official import BY_IMPORT
from assessments.models import QueueItem
from assessments.planning.adaptive_state import judgments_per_pair
from assessments.queue.progress import summary
from assessments.queue.state import plan_of
from campaigns.documents.stored import document_count, text_digests
from campaigns.models import Campaign
from campaigns.storage.cache import Cache
from poolhouse_core.refusal import Refusal
from pooling.models import Pool
from pooling.pools.build import pooled_runs
from pooling.pools.selection import PoolSpec
from pooling.runs.encoding import Codes
from pooling.runs.segments import bounds_of, split
from pooling.runs.store import load_runs
from pooling.strategies import BY_DEPTH, strategy

Places = NDArray[np.int64]

NO_TEXT = -1
PAIR_VALUES = pl.Schema({"topic": pl.String, "document": pl.String, "grade": pl.Int32})
_texts: Cache[Mapping[str, Codes]] = Cache(
    bytes_of=lambda texts: sum(each.nbytes for each in texts.values())
)


class Costs:
    """Its arrays hold all the topics' documents end to end. A `place` is an index into them."""

    def __init__(
        self, campaign: Campaign, topics: list[str], depth: int, graded: pl.DataFrame
    ) -> None:
        _, runset = load_runs(campaign)
        self._plan, texts = plan_of(campaign), _text_numbers(campaign, depth)
        starts = bounds_of(np.array([len(texts[key]) for key in topics]))[:-1]
        self._starts = dict(zip(topics, starts.tolist(), strict=True))
        self._texts = np.concatenate([texts[key] for key in topics])
        # Before any document is stored, the plan is for when they all are.
        self._holds_back = not self._plan.queue_without_text and document_count(campaign) > 0
        each = judgments_per_pair(self._plan)
        # 1 for a grade that was given here, which an identical text would share.
        marks = graded.with_columns(grade=pl.col("basis") != BY_IMPORT)
        self._given = np.concatenate(runset.grades(marks, topics))
        self._owed = np.where(self._given < 0, each, int(each) - 1)
        if each > 1:
            # The queue knows how many judgments a pair that is already pooled has had.
            waiting = QueueItem.State.HELD_BACK, QueueItem.State.COPY
            items = QueueItem.objects.filter(topic__campaign=campaign).exclude(state__in=waiting)
            rows = list(items.values_list("topic__key", "document", "owed"))
            queue = pl.DataFrame(rows, PAIR_VALUES, orient="row")
            queued = np.concatenate(runset.grades(queue, topics))
            self._owed = np.where(queued < 0, self._owed, queued)

    def places(self, codes: Mapping[str, Codes]) -> Places:
        starts = np.repeat([self._starts[key] for key in codes], list(map(len, codes.values())))
        return np.asarray(starts + np.concatenate(list(codes.values())))

    def places_of_rows(self, pairs: pl.DataFrame) -> Places:
        """From the columns topic and code."""
        starts = pairs["topic"].replace_strict(self._starts, return_dtype=pl.Int64)
        return (starts + pairs["code"]).to_numpy()

    def owed(self, places: Places) -> NDArray[np.float64]:
        """The judgments that each document needs: none if it has no text or is a copy."""
        texts, given = self._texts[places], self._given[places]
        queued = ~self._without_text(places)
        if self._plan.judge_copies_once:
            unjudged = np.flatnonzero((texts != NO_TEXT) & (given < 0))
            distinct, first = np.unique(texts[unjudged], return_index=True)
            queued[unjudged] = False
            queued[unjudged[first[~np.isin(distinct, self._texts[self._given == 1])]]] = True
        return np.where(queued, self._owed[places], 0.0)

    def waiting_for_text(self, places: Places) -> int:
        return int((self._without_text(places) & (self._given[places] < 0)).sum())

    def _without_text(self, places: Places) -> NDArray[np.bool_]:
        return np.asarray((self._texts[places] == NO_TEXT) & self._holds_back)


def readable_codes(campaign: Campaign, depth: int) -> dict[str, NDArray[np.bool_]]:
    anyway = plan_of(campaign).queue_without_text
    return {key: (each != NO_TEXT) | anyway for key, each in _text_numbers(campaign, depth).items()}


def _text_numbers(campaign: Campaign, depth: int) -> Mapping[str, Codes]:
    """Per topic and document code, a number that only identical texts of one topic share.

    Below this depth it is NO_TEXT.
    """
    runs, runset = load_runs(campaign)

    def look_up() -> dict[str, Codes]:
        if not (topics := runset.topics.values()):
            return {}
        documents, sizes = runset.documents(list(runset.topics))
        within = np.concatenate([topic.best_ranks for topic in topics]) <= depth
        ids = documents.filter(within).to_list()
        digests = text_digests(campaign, ids)
        texts = pl.DataFrame(
            {
                "topic": np.repeat(np.arange(len(sizes)), sizes)[within],
                "digest": pl.Series(list(map(digests.get, ids)), dtype=pl.String),
            }
        )
        first_row = pl.col("index").min().over("topic", "digest").cast(pl.Int32)
        number = pl.when(pl.col("digest").is_null()).then(NO_TEXT).otherwise(first_row)
        numbers = np.full(len(within), NO_TEXT, np.int32)
        numbers[within] = texts.with_row_index().select(number).to_series()
        return dict(zip(runset.topics, split(numbers, sizes), strict=True))

    batches = campaign.document_batches.filter(complete=True).values_list("pk", flat=True)
    version = depth, *(run.rankings_blob for run in runs), *batches.order_by("pk")
    return _texts.get(campaign.uid, version, look_up)


ASSUMED_SECONDS = 30.0
IN_ALL, EACH_TOPIC, HOURS = "judgments", "a-topic", "hours"


@dataclass(frozen=True)
class Pace:
    seconds: float
    measured: bool
    judgments_per_pair: float

    def hours(self, judgments: float) -> float:
        return judgments * self.seconds / 3600

    def __str__(self) -> str:
        basis = "this campaign's median" if self.measured else "a default until judging has begun"
        several = self.judgments_per_pair > 1
        overlap = f", and {self.judgments_per_pair:g} judgments per pair" if several else ""
        return f"Hours assume {round(self.seconds, 1):g} seconds per judgment ({basis}){overlap}."


def pace_of(campaign: Campaign) -> Pace:
    measured = summary(campaign).median_seconds
    return Pace(measured or ASSUMED_SECONDS, bool(measured), judgments_per_pair(plan_of(campaign)))


def spec_for(
    campaign: Campaign, *, amount: float | None = None, unit: str = IN_ALL, **spec_fields: Any
) -> PoolSpec:
    """A PoolSpec of these fields, with a budget of `amount` in this unit."""
    pace, budget = pace_of(campaign), None
    if amount is not None:
        if unit == EACH_TOPIC:
            amount *= len(pooled_runs(campaign).topics)
        elif unit == HOURS:
            amount /= pace.hours(1)
        if not math.isfinite(amount):
            raise Refusal("The budget must be a number.")
        budget = int(round(amount, 6))
    pool = Pool.objects.filter(campaign=campaign).first()
    continues = pool and pool.adaptive and strategy(spec_fields.get("strategy", BY_DEPTH)).adaptive
    if pool and continues and spec_fields.get("warm_up") is None:
        # A warm-up worked out afresh could be deeper, and overspend a budget that is mostly used.
        spec_fields["warm_up"] = min(pool.warm_up, spec_fields.get("depth") or pool.warm_up)
    return PoolSpec(budget=budget, judgments_a_pair=pace.judgments_per_pair, **spec_fields)
