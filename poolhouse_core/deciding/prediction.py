"""Predicting each pair's gain from its label, its ranks and its topic, by ridge regression.

A judged pair is predicted from the others only, or its error would look smaller than it is. For
the same reason the penalties are fixed and not fitted. They affect only the intervals' width.
"""

import numpy as np

from poolhouse_core.deciding.evidence import Evidence
from poolhouse_core.measures.hits import Floats

# Each is worth this many judgments that show no effect.
MEAN_PENALTY, LABEL_PENALTY, OTHER_PENALTY, TOPIC_PENALTY = 0.1, 3.0, 30.0, 5.0
MAX_LABEL_STEPS = 10


def predict(evidence: Evidence, targets: Floats) -> Floats:
    """`targets` is pairs by columns, each from 0 to 1. Only the judged rows are read."""
    features, penalties = _features(evidence)
    judged, topic = evidence.judged, evidence.topic
    known = np.where(judged[:, None], targets - 0.5, 0)
    # Each topic has a mean of its own. Subtracting it first leaves a system of a few unknowns,
    # however many topics there are.
    pull = 1 / (evidence.by_topic(judged) + TOPIC_PENALTY)[topic, None]

    def topic_means(columns: Floats) -> Floats:
        sums = np.column_stack([evidence.by_topic(column * judged) for column in columns.T])
        return np.asarray(sums[topic] * pull)

    centred = features - topic_means(features)
    inverse = np.linalg.inv(features[judged].T @ centred[judged] + np.diag(penalties))
    fitted = centred @ (inverse @ (centred.T @ known)) + topic_means(known)
    # The exact result of fitting again without the pair.
    leverage = (pull + ((centred @ inverse) * centred).sum(axis=1, keepdims=True))[judged]
    fitted[judged] = (fitted[judged] - leverage * known[judged]) / (1 - leverage)
    return np.asarray(np.clip(fitted + 0.5, 0, 1))


def predicted_gains(evidence: Evidence) -> Floats:
    lowest, span = evidence.levels[0], np.ptp(evidence.levels) or 1.0
    shares = predict(evidence, (evidence.gain[:, None] - lowest) / span)
    return np.asarray(lowest + span * shares[:, 0])


def _features(evidence: Evidence) -> tuple[Floats, list[float]]:
    labelled = ~np.isnan(evidence.label)
    steps = np.unique(evidence.label[labelled])
    ranked = evidence.ranked
    # By its order among the labels, so that a stray 999 does no harm.
    label = np.searchsorted(steps, evidence.label).astype(np.float64)
    label = np.where(labelled, label - label[labelled].mean(), 0) if len(steps) else 0 * label
    topic_label = evidence.by_topic(label * ranked) / np.maximum(evidence.by_topic(ranked), 1)
    others = [
        *evidence.weights,
        (evidence.weights > 0).sum(axis=0),
        labelled,
        topic_label[evidence.topic],
        *(evidence.label == step for step in steps if 2 < len(steps) <= MAX_LABEL_STEPS),
    ]
    columns = np.column_stack([label, *others]).astype(np.float64)
    usual = columns[ranked] if ranked.any() else columns
    spread = usual.std(axis=0)
    columns = (columns - usual.mean(axis=0)) / np.where(spread > 1e-9, spread, np.inf)
    penalties = [MEAN_PENALTY, MEAN_PENALTY, LABEL_PENALTY, *[OTHER_PENALTY] * len(others)]
    return np.column_stack([np.ones(len(label)), ~ranked, columns]), penalties
