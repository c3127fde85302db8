"""What an organizer asks, and the campaign's evidence on it. It is read afresh every time."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl

from assessments.judgments.qrels import firm_grades
from assessments.judgments.sources import find_source, source_qrels
from assessments.models import Source
from campaigns.models import Campaign
from poolhouse_core.deciding.evidence import PAIR, Evidence, check_run_count
from poolhouse_core.deciding.weights import Weighting, weighting_of
from poolhouse_core.measures import Measure, parse_measure
from poolhouse_core.refusal import Refusal
from poolhouse_core.report import some_of
from pooling.models import PoolEntry, Run
from pooling.pools.build import pooled_topics
from pooling.runs.runset import RunSet
from pooling.runs.segments import bounds_of
from pooling.runs.store import load_runs


@dataclass(frozen=True, eq=False)
class Question:
    campaign: Campaign
    runs: list[Run]
    measure: Measure
    weighting: Weighting
    model: Source | None
    # By id, for the topics that count.
    topic_weights: dict[str, float]
    # Per run: topic, document and position, as deep as the measure reads.
    tops: list[pl.DataFrame]

    @classmethod
    def of(
        cls,
        campaign: Campaign,
        run_ids: Sequence[int],
        measure: str,
        model: str = "",
        weighted: bool = False,
    ) -> Self:
        parsed = parse_measure(measure)
        weighting = weighting_of(parsed, campaign.threshold)
        check_run_count(len(run_ids))
        runs, runset = load_runs(campaign)
        places = _places(runs, run_ids)
        return cls(
            campaign,
            [runs[place] for place in places],
            parsed,
            weighting,
            _model_named(campaign, model) if model else None,
            _topic_weights(campaign, runset, weighted),
            _tops(runset.top(weighting.depth), places),
        )

    @cached_property
    def fingerprint(self) -> str:
        """Names the sample. A run keeps it if it is uploaded again, but not if it changes."""
        rankings = sorted(_digest(top.write_csv().encode()) for top in self.tops)
        weights = self.weighting.of_ranks.round(9).tolist(), self.weighting.of_ideal is None
        return _digest(repr((rankings, weights)).encode())

    @cached_property
    def grades(self) -> pl.DataFrame:
        """Never a model's label, even one that is opted in."""
        return firm_grades(self.campaign)

    @cached_property
    def evidence(self) -> Evidence:
        scale = {
            *self.campaign.grades.values_list("value", flat=True),
            *self.grades["grade"].unique(),
        }
        pool = self.grades.select(PAIR)
        if self.weighting.of_ideal is not None:
            entries = PoolEntry.objects.filter(topic__campaign=self.campaign)
            rows = list(entries.values_list("topic__key", "document"))
            pool = pl.concat([pool, pl.DataFrame(rows, pool.schema, orient="row")])
        evidence = Evidence.of(self.weighting, self.tops, self.topic_weights, scale, pool)
        evidence = evidence.with_grades(self.grades)
        return evidence.with_labels(source_qrels(self.model)) if self.model else evidence


def model_names(campaign: Campaign) -> list[str]:
    models = campaign.sources.filter(kind=Source.Kind.MODEL)
    return list(models.order_by("name").values_list("name", flat=True))


def _model_named(campaign: Campaign, name: str) -> Source:
    if source := find_source(campaign, Source.Kind.MODEL, name):
        return source
    known = some_of(model_names(campaign)) or "none"
    raise Refusal(f"No model called {name} has labels here. The campaign has: {known}.")


def _places(runs: Sequence[Run], run_ids: Sequence[int]) -> list[int]:
    places = {run.pk: place for place, run in enumerate(runs)}
    if len(set(run_ids)) < len(run_ids):
        raise Refusal("Name each run once.")
    if not places.keys() >= set(run_ids):
        raise Refusal("One of those runs is not in this campaign, or was withdrawn. Choose again.")
    if unranked := [run.name for run in runs if run.pk in run_ids and not run.ranked]:
        raise Refusal(f"{unranked[0]} is a set with no order. Choose ranked runs.")
    return [places[pk] for pk in run_ids]


def _topic_weights(campaign: Campaign, runset: RunSet, weighted: bool) -> dict[str, float]:
    if not campaign.topics.exists():
        return dict.fromkeys(runset.topics, 1.0)
    weights = dict(campaign.topics.values_list("key", "weight"))
    found = {
        key: 1.0 if not weighted or (weight := weights[key]) is None else weight
        for key in pooled_topics(campaign, runset).values()
    }
    if not any(found.values()):
        raise Refusal("Every topic has a weight of 0. Change the weights, or do not use them.")
    return found


def _tops(runset: RunSet, places: Sequence[int]) -> list[pl.DataFrame]:
    topics = list(runset.topics)
    lengths = runset.lengths(topics).ravel()
    topic, run = np.divmod(np.repeat(np.arange(len(lengths)), lengths), len(runset))
    documents, sizes = runset.documents(topics)
    lines = pl.DataFrame(
        {
            "topic": pl.Series(topics, dtype=pl.String).gather(topic),
            "document": documents.gather(bounds_of(sizes)[topic] + runset.codes(topics)),
            "position": np.arange(1, len(run) + 1) - np.repeat(bounds_of(lengths)[:-1], lengths),
        }
    )
    return [lines.filter(run == place) for place in places]


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
