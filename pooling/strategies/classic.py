"""The strategies of the literature: by depth, rank-weighted, move-to-front and MaxMean."""

from collections.abc import Sequence

import numpy as np

from pooling.strategies.base import NO_RUN, Choice, Strategy, TopicPool

PERSISTENCE = 0.8


class ByDepth(Strategy):
    title = "Fixed depth"
    summary = "Every run's top results, to the same depth."
    adaptive = False

    def choose(self, topic: TopicPool) -> Choice:
        return Choice(int(topic.free.argmax()))


class RankWeighted(Strategy):
    """Orders documents by the sum over runs of p^rank."""

    title = "Rank-weighted"
    summary = "First the documents that many runs rank high."
    adaptive = False

    def __init__(self, topics: Sequence[TopicPool]) -> None:
        super().__init__(topics)
        self._weights = {
            each: np.bincount(each.line_document, PERSISTENCE**each.line_rank)
            for each in (topic.candidates for topic in topics)
        }

    def choose(self, topic: TopicPool) -> Choice:
        return Choice(int(np.where(topic.free, self._weights[topic.candidates], -1).argmax()))


class MoveToFront(Strategy):
    """Cormack, Palmer and Clarke (1998). Each non-relevant document lowers its run's priority."""

    title = "Move-to-front"
    summary = "Stays with a run while it yields relevant documents."

    def choose(self, topic: TopicPool) -> Choice:
        # An unjudged document counts as non-relevant for now, so that choices made ahead of the
        # judgments are spread over the runs.
        missed = topic.offered_by[(topic.offered_by != NO_RUN) & ~topic.relevant]
        return topic.next_of_best_run(-np.bincount(missed, minlength=topic.candidates.run_count))


class MaxMean(Strategy):
    """Losada, Parapar and Barreiro (2016): a bandit with a Beta(1, 1) prior on each run.

    A judgment counts for every run that holds the document, whichever run it was taken from.
    """

    title = "MaxMean"
    summary = "Draws from the run whose judged documents were most often relevant."

    def choose(self, topic: TopicPool) -> Choice:
        held = topic.candidates.held
        hits, tries = held[topic.relevant].sum(axis=0), held[topic.judged].sum(axis=0)
        return topic.next_of_best_run((1 + hits) / (2 + tries))
