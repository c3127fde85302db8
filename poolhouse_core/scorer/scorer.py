"""Scoring a run against prepared qrels, under trec_eval's rules."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from poolhouse_core.measures import Measure, Rankings
from poolhouse_core.measures.coverage import DEEPEST_COVERAGE
from poolhouse_core.measures.hits import Integers
from poolhouse_core.measures.parameters import LARGEST
from poolhouse_core.ranking import Numbers, line_hashes, positions
from poolhouse_core.refusal import Refusal
from poolhouse_core.scorer import mismatches
from poolhouse_core.scorer.judgments import Judgments
from poolhouse_core.scorer.run import Loader, RunInput, RunScores, distinct_names, map_runs

UNLISTED = b"-"
# For a negative grade, grades 0 to 9, and any higher one.
LISTED = np.frombuffer(b".0123456789>", dtype=np.uint8)


def relstrings(rankings: Rankings, length: int) -> list[str]:
    """trec_eval's relstring: the grades at the top of each ranking, one character each."""
    if not length:
        return []
    top = rankings.top(length)
    ends = np.cumsum(top.retrieved)
    starts = ends - top.retrieved
    characters = np.full(top.retrieved.sum(), ord(UNLISTED), dtype=np.uint8)
    characters[starts[top.ranking] + top.rank - 1] = LISTED[np.clip(top.grade, -1, 10) + 1]
    text = characters.tobytes().decode()
    return [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]


@dataclass(frozen=True, kw_only=True)
class ScoringRules:
    # How to treat a judged topic that a run skips. "zero" is trec_eval's -c.
    skipped: Literal["zero", "leave out", "refuse"] = "zero"
    threshold: int = 1
    depth: int | None = None
    judged_only: bool = False
    collection_size: int | None = None
    compat: int = 10
    relstring_length: int = 0
    # Whether to keep the grades at the top of each run, which a comparison's verdict reads.
    keeps_top: bool = False

    def __post_init__(self) -> None:
        if self.compat not in (9, 10):
            raise Refusal(f"compat is a version of trec_eval, 9 or 10, not {self.compat!r}.")
        require_whole("threshold", self.threshold, 0)
        if self.depth is not None:
            require_whole("depth", self.depth, 0)
        if self.collection_size is not None:
            require_whole("collection_size", self.collection_size, 1, 2**53)


def require_whole(name: str, value: object, low: int, high: int = LARGEST) -> None:
    if not isinstance(value, int | np.integer) or not low <= int(value) <= high:
        raise Refusal(f"{name} must be a whole number from {low} to {high:,}, not {value!r}.")


class Scorer:
    def __init__(
        self, judgments: Judgments, measures: Sequence[Measure], rules: ScoringRules
    ) -> None:
        self.judgments = judgments
        self.measures = list(measures)
        self.rules = rules
        reads_every_grade = (
            any(measure.reads_every_grade for measure in measures)
            or rules.threshold == 0
            or rules.judged_only
            or rules.keeps_top
            or rules.relstring_length > 0
        )
        self._index = judgments.listed if reads_every_grade else judgments.positive
        estimates = [measure.name for measure in measures if measure.is_estimate]
        self._stratum = judgments.stratum if estimates else None
        self._warnings = mismatches.of_strata(judgments, estimates)

    def score_all(self, loaders: Sequence[Loader]) -> list[RunScores]:
        """The scores of every run, in order, with distinct names."""
        all_scores = map_runs(self.score, loaders)
        names = distinct_names([scores.names for scores in all_scores])
        return [replace(scores, name=name) for scores, name in zip(all_scores, names, strict=True)]

    def score(self, run: RunInput) -> RunScores:
        judgments, rules = self.judgments, self.rules
        if not run.ranked:
            self._require_set_measures(run)
        numbers = judgments.topic_numbers(run.pairs.topics)
        answered = np.zeros(len(judgments.topics), dtype=bool)
        answered[numbers[numbers >= 0]] = True
        warnings = mismatches.of_topics(run, judgments, answered, rules.skipped) + self._warnings
        scored = np.flatnonzero(answered | (rules.skipped == "zero"))

        rankings = self._rankings(run, numbers, scored)
        warnings += mismatches.of_documents(run, judgments, len(rankings.rank) > 0)
        if rules.depth is not None:
            rankings = rankings.top(rules.depth)
        top = rankings.listed_down_to(DEEPEST_COVERAGE) if rules.keeps_top else None
        if rules.judged_only:
            rankings = rankings.judged_only
        return RunScores(
            name=run.names[0],
            names=run.names,
            topics=[judgments.topics[number] for number in scored.tolist()],
            answered=answered[scored],
            values={measure: measure.per_topic(rankings) for measure in self.measures},
            relstrings=relstrings(rankings, rules.relstring_length),
            top=top,
            top_hash=_top_hash(run, numbers) if rules.keeps_top else 0,
            notes=run.notes,
            warnings=warnings,
        )

    def _rankings(self, run: RunInput, numbers: Numbers, scored: Integers) -> Rankings:
        pairs, judgments = run.pairs, self.judgments
        with np.errstate(over="ignore"):
            score = pairs.value.astype(np.float32) if self.rules.compat < 10 else pairs.value
        rows, lines = self._index.find(numbers[pairs.topic], pairs.document)
        rank = positions(pairs.topic, score, pairs.document)[rows]
        ranking = np.searchsorted(scored, numbers)[pairs.topic[rows]]
        order = np.argsort((ranking << 32) | rank, kind="stable")
        lines = lines[order]
        # The last place takes the topics that the qrels lack, whose number is -1.
        retrieved = np.zeros(len(judgments.topics) + 1, dtype=np.int64)
        retrieved[numbers] = np.bincount(pairs.topic, minlength=len(numbers))
        return Rankings(
            topic=scored,
            retrieved=retrieved[scored],
            ranking=ranking[order],
            rank=rank[order],
            grade=judgments.grade[lines],
            qrels_topic=judgments.topic,
            qrels_grade=judgments.grade,
            stratum=None if self._stratum is None else self._stratum[lines],
            qrels_stratum=self._stratum,
            qrels_cache=judgments.cache,
            topic_count=len(judgments.topics),
            threshold=self.rules.threshold,
            collection_size=self.rules.collection_size,
            compat=self.rules.compat,
        )

    def _require_set_measures(self, run: RunInput) -> None:
        ranked = [measure.name for measure in self.measures if not measure.is_set_measure]
        if ranked or self.rules.depth is not None:
            raise Refusal(
                f"{run.source} has neither ranks nor scores, and "
                f"{ranked[0] if ranked else 'a cut at a depth'} needs an order. Ask for set "
                "measures, such as SetP, SetR and SetF, or give the run a rank or score column."
            )


def _top_hash(run: RunInput, topic_numbers: Numbers) -> int:
    pairs = run.pairs
    position = positions(pairs.topic, pairs.value, pairs.document)
    topic = topic_numbers[pairs.topic]
    top = (position <= DEEPEST_COVERAGE) & (topic >= 0)
    return int(line_hashes(topic[top], position[top], pairs.document.filter(top)).sum())
