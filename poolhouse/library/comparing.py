"""Significance tests from Python."""

from collections.abc import Iterable
from typing import Literal

from campaigns.formats.options import DEFAULTS, ReadOptions
from evaluation.scorer import Rules
from evaluation.statistics.method import TRIALS, Method
from evaluation.statistics.results import Comparisons
from evaluation.statistics.samples import ALPHA
from poolhouse.library.evaluator import make_scorer, score_runs
from poolhouse.library.types import Source, Sources


def compare(
    qrels: Source,
    runs: Sources,
    measures: str | Iterable[object] = "AP",
    *,
    test: Literal["t", "randomization", "tukey"] = "t",
    correction: Literal["holm", "bonferroni", "none"] = "holm",
    baseline: str | None = None,
    alpha: float = ALPHA,
    trials: int = TRIALS,
    seed: int = 0,
    threshold: int = 1,
    depth: int | None = None,
    judged_only: bool = False,
    collection_size: int | None = None,
    compat: int = 10,
    options: ReadOptions = DEFAULTS,
) -> Comparisons:
    """Test every pair of runs, or every run against the one that `baseline` names.

    Qrels, runs and the keywords from `threshold` on are as for `evaluate`. A judged topic that a
    run skips scores 0, so that all runs are paired on the same topics.
    """
    method = Method(test=test, correction=correction, alpha=alpha, trials=trials, seed=seed)
    rules = Rules(
        threshold=threshold,
        depth=depth,
        judged_only=judged_only,
        collection_size=collection_size,
        compat=compat,
        keeps_top=True,
    )
    results = score_runs(make_scorer(qrels, measures, rules, options), runs, options)
    every = list(results.values())
    return Comparisons.of_scores(every, method, baseline, results.notes, judged_only)
