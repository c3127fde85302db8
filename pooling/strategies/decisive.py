"""The strategy that judges what is most likely to change the order of the runs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from poolhouse_core.measures.hits import Floats, Integers
from pooling.strategies.base import Candidates, Choice, Counts, Strategy, TopicPool, share_budget

# Tuned on TREC 2003 Robust alone. The prior log-odds are BASE + SLOPE x consensus, and the spreads
# are the standard deviations of a topic's base, its slope and its weight for each run.
BASE, SLOPE = -3.5, 1.4
BASE_SPREAD, SLOPE_SPREAD, TRUST_SPREAD = 1.0, 0.3, 2.0
# Runs resemble one another, so a few principal components hold most of their disagreement.
COMPONENTS = 24
NEWTON_STEPS, DAMPING = 4, 0.03
SMALL = 1e-9


class RelevanceModel:
    """The probability that each document of a topic is relevant, given the judgments so far.

    A Bayesian logistic regression on the documents' ranks. It starts from the runs' consensus, and
    learns the topic's share of relevant documents and which runs to trust on it.
    """

    def __init__(self, candidates: Candidates) -> None:
        rank_scores = np.zeros((len(candidates), candidates.run_count))
        horizon = np.log(4 * candidates.depth + 2)
        rank_scores[candidates.line_document, candidates.line_run] = (
            1 - np.log(candidates.line_rank + 2) / horizon
        )
        mean = rank_scores.mean(axis=1, keepdims=True)
        consensus = np.log(mean)
        consensus = (consensus - consensus.mean()) / (consensus.std() + SMALL)
        deviation = rank_scores - mean
        if candidates.run_count > COMPONENTS:
            deviation = deviation @ np.linalg.eigh(deviation.T @ deviation)[1][:, -COMPONENTS:]
        deviation /= np.sqrt(np.square(deviation).sum(axis=1).mean()) + SMALL
        self._prior = BASE + SLOPE * consensus[:, 0]
        self._features = np.hstack(
            [np.full_like(mean, BASE_SPREAD), SLOPE_SPREAD * consensus, TRUST_SPREAD * deviation]
        )

    def given(self, topic: TopicPool) -> Floats:
        """Per document; 1 or 0 for one that is judged."""
        judged = np.flatnonzero(topic.judged)
        features, prior, found = self._features[judged], self._prior[judged], topic.relevant[judged]
        weights, identity = np.zeros(features.shape[1]), np.eye(features.shape[1])
        for _ in range(NEWTON_STEPS):
            chance = _logistic(prior + features @ weights)
            curvature = (features.T * (chance * (1 - chance) + DAMPING)) @ features + identity
            weights += np.linalg.solve(curvature, features.T @ (found - chance) - weights)
        chances = _logistic(self._prior + self._features @ weights)
        chances[judged] = found
        return chances


def _logistic(log_odds: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


# Only the likeliest documents are considered.
SHORTLIST = 100

# Two runs are close when their expected MAP differs by about this many standard deviations.
CLOSE = 0.4
# Only a relevant document changes a score, so its chance counts for more than its effect.
EFFECT_POWER = 0.25
# No topic's weight in the budget is below this share of the mean.
MIN_WEIGHT = 0.25
TINY = 1e-12


class Forecast(NamedTuple):
    scores: Floats
    # Free documents, their chances, and (documents by runs) how far each would move each score.
    documents: Integers
    chances: Floats
    effects: Floats


class Forecaster:
    def __init__(self, candidates: Candidates) -> None:
        self._model = RelevanceModel(candidates)
        ranked = candidates.line_rank > 0
        run, document = candidates.line_run[ranked], candidates.line_document[ranked]
        above, runs = candidates.line_rank[ranked] - 1, candidates.run_count
        # Ranks by runs. One more rank, and one more document, stand for "not returned".
        self._at = np.full((above.max(initial=0) + 2, runs), len(candidates))
        self._at[above, run] = document
        # Documents by runs: where each stands in that table, counted row after row.
        self._places = np.tile(np.arange(-runs, 0, dtype=np.int32), (len(candidates), 1))
        self._places[document, run] = above * runs + run
        self._discounts = np.append(1 / np.arange(1, len(self._at)), 0)[:, None].astype(np.float32)

    def forecast(self, topic: TopicPool) -> Forecast:
        chances = self._model.given(topic)
        relevant = float(chances.sum())
        gains = np.append(chances, 0).astype(np.float32).take(self._at)
        precision = (1 + gains.cumsum(axis=0) - gains) * self._discounts
        scores = (gains * precision).sum(axis=0) / max(relevant, 1)
        # A relevant document adds its own precision, and lifts that of each one below it.
        lifts = (gains * self._discounts).cumsum(axis=0)
        added = precision + lifts[-1] - lifts
        free = np.flatnonzero(topic.free)
        if len(free) > SHORTLIST:
            free = np.sort(free[np.argpartition(-chances[free], SHORTLIST)[:SHORTLIST]])
        effects = added.take(self._places[free]) - scores
        return Forecast(scores, free, chances[free], effects / (relevant + 1))


class Decisive(Strategy):
    """A document's value is its chance of being relevant, times how far it would then separate
    close runs. A topic's share of the budget follows the value of its unjudged documents."""

    title = "Decisive"
    summary = "Judges what is likeliest to reorder close runs, in the topics where that matters."
    moves_budget = True

    def __init__(self, topics: Sequence[TopicPool]) -> None:
        super().__init__(topics)
        answered = (topic.candidates for topic in topics if len(topic.candidates))
        self._forecasters = {each: Forecaster(each) for each in answered}
        self._latest: dict[Candidates, tuple[bytes, Forecast]] = {}
        self._laplacian: Floats | None = None

    def choose(self, topic: TopicPool) -> Choice:
        forecast = self._forecast(topic)
        value = forecast.chances * self._separation(forecast) ** EFFECT_POWER
        return Choice(int(forecast.documents[value.argmax()]))

    def allowances(self, budget: int, room: Counts) -> Counts:
        self._laplacian = None
        weights = np.zeros(len(self.topics))
        for place in np.flatnonzero(room).tolist():
            forecast = self._forecast(self.topics[place])
            weights[place] = np.sqrt(forecast.chances @ self._separation(forecast))
        weights = np.maximum(weights, MIN_WEIGHT * weights.mean() + TINY)
        spent = np.array([topic.spent for topic in self.topics], np.int64)
        return share_budget(budget, spent, spent + room, weights) - spent

    def _separation(self, forecast: Forecast) -> Floats:
        """Per document: the sum over pairs of runs of closeness x (change in their gap) squared."""
        if self._laplacian is None:
            known = (self._forecast(topic) for topic in self.topics if len(topic.candidates))
            scores = np.mean([each.scores for each in known], axis=0)
            gaps = (scores[:, None] - scores) / (CLOSE * scores.std() + TINY)
            closeness = np.exp(-np.square(gaps) / 2)
            self._laplacian = np.diag(closeness.sum(axis=1)) - closeness
        separation: Floats = np.vecdot(forecast.effects @ self._laplacian, forecast.effects)
        return np.maximum(separation, TINY)

    def _forecast(self, topic: TopicPool) -> Forecast:
        candidates = topic.candidates
        known = topic.free.tobytes() + topic.judged.tobytes() + topic.relevant.tobytes()
        if candidates not in self._latest or self._latest[candidates][0] != known:
            self._latest[candidates] = known, self._forecasters[candidates].forecast(topic)
        return self._latest[candidates][1]
