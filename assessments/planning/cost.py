"""How many judgments a pool would need, and converting between judgments and hours."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from assessments.judgments.official import BY_IMPORT
from assessments.judgments.qrels import IS_FIRM, official_qrels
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
from pooling.runs.store import load_runs
from pooling.strategies import BY_DEPTH, strategy

NO_TEXT = -1
PAIR_VALUES = pl.Schema({"topic": pl.String, "document": pl.String, "grade": pl.Int32})
_texts: Cache[Mapping[str, Codes]] = Cache()


class Costs:
    def __init__(self, campaign: Campaign, topics: list[str], depth: int) -> None:
        _, runset = load_runs(campaign)
        self._plan, self._texts = plan_of(campaign), _text_numbers(campaign, depth)
        # Before any document is stored, the plan is for when they all are.
        self._holds_back = not self._plan.queue_without_text and document_count(campaign) > 0
        each = judgments_per_pair(self._plan)
        firm = official_qrels(campaign).filter(IS_FIRM, pl.col("grade") >= 0)
        # 1 for a grade that was given here, which an identical text would share.
        given = runset.grades(firm.with_columns(grade=pl.col("basis") != BY_IMPORT), topics)
        owed = [np.where(marks < 0, each, int(each) - 1) for marks in given]
        if each > 1:
            # The queue knows how many judgments a pair that is already pooled has had.
            waiting = QueueItem.State.HELD_BACK, QueueItem.State.COPY
            items = QueueItem.objects.filter(topic__campaign=campaign).exclude(state__in=waiting)
            rows = list(items.values_list("topic__key", "document", "owed"))
            queued = runset.grades(pl.DataFrame(rows, PAIR_VALUES, orient="row"), topics)
            owed = [np.where(q < 0, guess, q) for guess, q in zip(owed, queued, strict=True)]
        self._owed, self._given = (dict(zip(topics, x, strict=True)) for x in (owed, given))

    def owed(self, topic: str, codes: Codes) -> NDArray[np.float64]:
        """The judgments that each document needs: none if it has no text or is a copy."""
        texts, given = self._texts[topic], self._given[topic]
        queued = ~self.without_text(topic, codes)
        if self._plan.judge_copies_once:
            unjudged = np.flatnonzero((texts[codes] != NO_TEXT) & (given[codes] < 0))
            distinct, first = np.unique(texts[codes[unjudged]], return_index=True)
            queued[unjudged] = False
            queued[unjudged[first[~np.isin(distinct, texts[given == 1])]]] = True
        return np.where(queued, self._owed[topic][codes], 0.0)

    def without_text(self, topic: str, codes: Codes) -> NDArray[np.bool_]:
        """Which of these documents the queue would hold back."""
        return np.asarray((self._texts[topic][codes] == NO_TEXT) & self._holds_back)

    def waiting_for_text(self, topic: str, codes: Codes) -> int:
        return int((self.without_text(topic, codes) & (self._given[topic][codes] < 0)).sum())


def readable_codes(campaign: Campaign, depth: int) -> dict[str, NDArray[np.bool_]]:
    anyway = plan_of(campaign).queue_without_text
    return {key: (each != NO_TEXT) | anyway for key, each in _text_numbers(campaign, depth).items()}


def _text_numbers(campaign: Campaign, depth: int) -> Mapping[str, Codes]:
    """Per topic and document code, a number for its text; NO_TEXT too below this depth."""
    runs, runset = load_runs(campaign)

    def look_up() -> dict[str, Codes]:
        within = {key: topic.best_ranks <= depth for key, topic in runset.topics.items()}
        ids = {key: runset[key].documents.filter(mask).to_list() for key, mask in within.items()}
        digests = text_digests(campaign, (key for each in ids.values() for key in each))
        numbers = {digest: number for number, digest in enumerate(set(digests.values()))}
        texts = {key: np.full(len(mask), NO_TEXT, np.int32) for key, mask in within.items()}
        for key, mask in within.items() if digests else ():
            texts[key][mask] = [numbers.get(digests.get(each, ""), NO_TEXT) for each in ids[key]]
        return texts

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
