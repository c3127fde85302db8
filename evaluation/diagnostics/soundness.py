"""Is this collection sound? What every check looks at, and how their answers combine."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from assessments.judgments.qrels import IS_FIRM
from campaigns.storage.cache import Cache
from evaluation.diagnostics.depths import apparent_depth, judged_depth, pool_by_depth
from evaluation.diagnostics.rescoring import Rescorer
from evaluation.scores.context import ScoreContext
from poolhouse_core.figures import percent
from poolhouse_core.measures import Measure
from poolhouse_core.measures.hits import Floats, Integers
from poolhouse_core.report import counted

_rescorers: Cache[Rescorer] = Cache(size=2)
# With less of the pool judged, or fewer grades that are IS_FIRM, no check answers yes.
MOSTLY_JUDGED, MOSTLY_FIRM = 0.75, 0.95


@dataclass(frozen=True)
class Answer:
    kind: Literal["yes", "mostly", "no", "needs_judging", "too_early", "not_applicable"]
    text: str

    def __str__(self) -> str:
        return self.text


TOO_EARLY = Answer("too_early", "Too early to say.")


def needs_judging(reason: str) -> Answer:
    return Answer("needs_judging", f"Needs judging: {reason}")


def overall_answer(answers: Sequence[Answer], lack_of_judging: str) -> Answer:
    """The weakest of the answers. Too few judgments settle nothing, either way."""
    if lack_of_judging:
        return needs_judging(lack_of_judging)
    if waiting := [each for each in answers if each.kind == "needs_judging"]:
        return waiting[0]
    kinds = [each.kind for each in answers]
    if "no" in kinds:
        return Answer("no", f"Not yet: {counted(kinds.count('no'), 'check')} found a problem.")
    if "too_early" in kinds:
        checks = counted(kinds.count("too_early"), "check")
        return Answer("too_early", f"Too early to say: {checks} cannot be made yet.")
    if "mostly" in kinds:
        return Answer("mostly", "Mostly: no check found a serious problem.")
    return Answer("yes", "Yes: no check found a problem.")


@dataclass(frozen=True)
class CheckInput:
    scoring: ScoreContext
    measure: Measure
    # Set by the reader, in place of the pool's own.
    depth: int | None = None

    @cached_property
    def rescorer(self) -> Rescorer:
        scores = self.scoring.scores
        return _rescorers.get(
            self.scoring.access.campaign.uid,
            self.scoring.version,
            lambda: Rescorer(
                scores.runset,
                scores.qrels,
                scores.topics,
                threshold=scores.threshold,
                collection_size=scores.collection_size,
            ),
        )

    @cached_property
    def per_topic(self) -> Floats:
        """Of the runs that have a score."""
        scores = self.scoring.scores
        return scores.per_topic[self.measure][~np.isnan(scores.summary(self.measure))]

    @property
    def depth_is_guessed(self) -> bool:
        return not self.depth and not any(run.pooled_depth for run in self.scoring.scores.runs)

    @cached_property
    def pooled_depths(self) -> Integers:
        runs = self.scoring.scores.runs
        if self.depth_is_guessed:
            depths = [max(apparent_depth(self.rescorer), not self.rescorer.runset.ranked.any())]
        else:
            depths = [self.depth or run.pooled_depth for run in runs]
        # A pool may have been asked to go deeper than any run does.
        longest = int(self.rescorer.retrieved.max(initial=0))
        return np.minimum(np.broadcast_to(np.array(depths, np.int64), len(runs)), longest)

    @cached_property
    def depths(self) -> Integers:
        """Per run, the depth to which it was pooled and judged."""
        if self.depth_is_guessed or self.depth:
            return self.pooled_depths
        judged = judged_depth(*self._pool(self.scoring.scores.topics, self.pooled_depths))
        return np.minimum(self.pooled_depths, judged)

    @property
    def deepest(self) -> int:
        return int(self.depths.max())

    @property
    def deepest_pooled(self) -> int:
        return int(self.pooled_depths.max())

    @cached_property
    def lack_of_judging(self) -> str:
        """Why the judgments cannot yet support a yes, if they cannot."""
        scoring, scores = self.scoring, self.scoring.scores
        if scores.qrels.filter(IS_FIRM).height < MOSTLY_FIRM * scores.qrels.height:
            return "too many grades are model labels, or are for a text that has since changed."
        if len(scores.topics) < 2:
            return "only one topic has judgments."
        if not scoring.provisional or not self.deepest_pooled:
            return ""
        depths = self.depths if self.deepest else self.pooled_depths
        pooled, judged = self._pool(list(scoring.titles.keys() - scoring.excluded.keys()), depths)
        if (share := judged.sum() / max(pooled.sum(), 1)) < MOSTLY_JUDGED or not self.deepest:
            return f"{percent(share)} of the pool to depth {depths.max()} is judged."
        return ""

    def if_supported(self, yes: Answer) -> Answer:
        return needs_judging(self.lack_of_judging) if self.lack_of_judging else yes

    def _pool(self, topics: list[str], depths: Integers) -> tuple[Integers, Integers]:
        scores = self.scoring.scores
        return pool_by_depth(scores.runset, scores.qrels.filter(IS_FIRM), topics, depths)
