"""What every check looks at: the runs, the qrels and the pool that joins them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from assessments.qrels import IS_FIRM
from campaigns.memo import Memo
from campaigns.templatetags.figures import percent
from evaluation.measures import Measure
from evaluation.measures.hits import Floats, Integers
from evaluation.soundness.answers import Answer, needs_judging
from evaluation.statistics.depths import apparent_depth, judged_depth, pool_by_depth
from evaluation.statistics.rescoring import Rescorer
from evaluation.viewing import Viewing

_rescorers: Memo[Rescorer] = Memo(subjects=2)
# With less of the pool judged, or more of the qrels not firm, no check answers yes.
MOSTLY_JUDGED, MOSTLY_FIRM = 0.75, 0.95


@dataclass(frozen=True)
class Subject:
    viewing: Viewing
    measure: Measure
    # Set by the reader, in place of the pool's own.
    depth: int | None = None

    @cached_property
    def rescorer(self) -> Rescorer:
        scores = self.viewing.scores
        return _rescorers.get(
            self.viewing.access.campaign.uid,
            self.viewing.version,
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
        scores = self.viewing.scores
        return scores.per_topic[self.measure][~np.isnan(scores.summary(self.measure))]

    @property
    def depth_is_guessed(self) -> bool:
        return not self.depth and not any(run.pooled_depth for run in self.viewing.scores.runs)

    @cached_property
    def pooled_depths(self) -> Integers:
        runs = self.viewing.scores.runs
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
        judged = judged_depth(*self._pool(self.viewing.scores.topics, self.pooled_depths))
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
        viewing, scores = self.viewing, self.viewing.scores
        if scores.qrels.filter(IS_FIRM).height < MOSTLY_FIRM * scores.qrels.height:
            return "too many grades are a model's, or are of a text that has since changed."
        if len(scores.topics) < 2:
            return "only one topic has judgments."
        if not viewing.provisional or not self.deepest_pooled:
            return ""
        depths = self.depths if self.deepest else self.pooled_depths
        pooled, judged = self._pool(list(viewing.titles.keys() - viewing.excluded.keys()), depths)
        if (share := judged.sum() / max(pooled.sum(), 1)) < MOSTLY_JUDGED or not self.deepest:
            return f"{percent(share)} of the pool to depth {depths.max()} is judged."
        return ""

    def if_supported(self, yes: Answer) -> Answer:
        return needs_judging(self.lack_of_judging) if self.lack_of_judging else yes

    def _pool(self, topics: list[str], depths: Integers) -> tuple[Integers, Integers]:
        scores = self.viewing.scores
        return pool_by_depth(scores.runset, scores.qrels.filter(IS_FIRM), topics, depths)
