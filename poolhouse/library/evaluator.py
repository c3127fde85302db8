"""Scoring from Python."""

import warnings
from collections.abc import Iterable

from campaigns.formats.options import DEFAULTS, ReadOptions
from campaigns.refusal import Refusal
from evaluation.measures import parse_measures
from evaluation.scorer import Rules, Scorer
from evaluation.scorer.inputs import judgments_of, loaders_of
from poolhouse.library.results import Results
from poolhouse.library.types import Source, Sources

USUAL_MEASURES = ("AP", "P@10", "R@1000", "nDCG@10", "RR")


class MismatchWarning(UserWarning):
    """A run skips judged topics, or spells its ids differently from the qrels."""


class Evaluator:
    """Qrels prepared once, for scoring any number of runs. Threads may share one.

    The keywords are trec_eval's flags. `complete` (-c) scores a judged topic that a run skips as
    an empty ranking; without it the topic is left out, as in pytrec_eval. `threshold` (-l) is the
    lowest relevant grade, `depth` (-M) cuts each ranking, `judged_only` (-J) drops unjudged
    documents, and `collection_size` is -N. `compat=9` gives trec_eval 9's and pytrec_eval's
    numbers. `options` says how to read files whose form is not recognised.
    """

    def __init__(
        self,
        qrels: Source,
        measures: str | Iterable[object] = USUAL_MEASURES,
        *,
        complete: bool = True,
        threshold: int = 1,
        depth: int | None = None,
        judged_only: bool = False,
        collection_size: int | None = None,
        compat: int = 10,
        options: ReadOptions = DEFAULTS,
    ) -> None:
        rules = Rules(
            skipped="zero" if complete else "leave out",
            threshold=threshold,
            depth=depth,
            judged_only=judged_only,
            collection_size=collection_size,
            compat=compat,
        )
        self._options = options
        self._scorer = make_scorer(qrels, measures, rules, options)

    def evaluate(self, runs: Sources) -> Results:
        """Score one run, a list of runs, a {name: run} dict, or a folder or archive of runs."""
        return score_runs(self._scorer, runs, self._options)


def evaluate(
    qrels: Source,
    runs: Sources,
    measures: str | Iterable[object] = USUAL_MEASURES,
    *,
    complete: bool = True,
    threshold: int = 1,
    depth: int | None = None,
    judged_only: bool = False,
    collection_size: int | None = None,
    compat: int = 10,
    options: ReadOptions = DEFAULTS,
) -> Results:
    """Score runs as trec_eval does. See `Evaluator` for the keywords.

    Qrels and runs may be paths, {topic: {document: number}} dicts, or pandas or polars frames.
    """
    evaluator = Evaluator(
        qrels,
        measures,
        complete=complete,
        threshold=threshold,
        depth=depth,
        judged_only=judged_only,
        collection_size=collection_size,
        compat=compat,
        options=options,
    )
    return score_runs(evaluator._scorer, runs, options)


def make_scorer(
    qrels: Source, measures: str | Iterable[object], rules: Rules, options: ReadOptions
) -> Scorer:
    chosen = parse_measures(_names(measures), rules.compat)
    if not chosen:
        raise Refusal("Name at least one measure, such as AP or nDCG@10.")
    for measure in chosen:
        if measure.needs_collection_size and rules.collection_size is None:
            raise Refusal(f"{measure} needs the collection's size. Pass collection_size.")
    return Scorer(judgments_of(qrels, options, chosen), chosen, rules)


def score_runs(scorer: Scorer, runs: Sources, options: ReadOptions) -> Results:
    every = scorer.score_all(loaders_of(runs, options))
    for scores in every:
        for warning in scores.warnings:
            # Level 3 is the user's own call.
            warnings.warn(warning, MismatchWarning, stacklevel=3)
    return Results(every, scorer.judgments.notes)


def _names(measures: str | Iterable[object]) -> list[str]:
    # ir_measures' own objects print as their names.
    names = [str(name) for name in ([measures] if isinstance(measures, str) else measures)]
    return sorted(names) if isinstance(measures, set | frozenset) else names
