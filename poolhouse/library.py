"""What `import poolhouse` offers: scoring, comparing and pooling with no database or settings."""

import os
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, Protocol, TypeAlias

import numpy as np
import polars as pl

from poolhouse_core.formats.options import DEFAULTS, ReadOptions
from poolhouse_core.measures import parse_measures
from poolhouse_core.ranking import positions
from poolhouse_core.refusal import Refusal
from poolhouse_core.scorer import RunInput, RunScores, Scorer, ScoringRules, map_runs
from poolhouse_core.scorer.inputs import judgments_of, loaders_of
from poolhouse_core.scorer.output import table_rows
from poolhouse_core.scorer.scorer import require_whole
from poolhouse_core.statistics.method import TRIALS, Method
from poolhouse_core.statistics.results import Comparisons
from poolhouse_core.statistics.samples import ALPHA
from poolhouse_core.tables import aligned_lines

USUAL_MEASURES = ("AP", "P@10", "R@1000", "nDCG@10", "RR")


class Frame(Protocol):
    """A pandas or polars frame."""

    @property
    def columns(self) -> Any: ...


class Convertible(Protocol):
    """ranx's Qrels or Run."""

    def to_dict(self) -> Any: ...


Nested: TypeAlias = Mapping[Any, Mapping[Any, float] | Iterable[str | int]]
Records: TypeAlias = Iterable[tuple[Any, ...]]
Source: TypeAlias = str | os.PathLike[str] | Nested | Frame | Records | Convertible
Sources: TypeAlias = Source | Iterable[Source] | Mapping[str, Source]


class Results(Mapping[str, RunScores]):
    """Each run's scores, by its name, in the order given."""

    def __init__(self, runs: Sequence[RunScores], qrels_notes: Sequence[str] = ()) -> None:
        self._runs = {scores.name: scores for scores in runs}
        run_notes = (note for scores in runs for note in (*scores.notes, *scores.warnings))
        self.notes = list(dict.fromkeys([*qrels_notes, *run_notes]))

    def __getitem__(self, name: str) -> RunScores:
        if name not in self._runs:
            raise KeyError(f"{name} is not among the runs: {', '.join(list(self._runs)[:20])}")
        return self._runs[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._runs)

    def __len__(self) -> int:
        return len(self._runs)

    def __repr__(self) -> str:
        rows = table_rows(list(self.values()), per_topic=False, summary=True)
        return "".join(aligned_lines(rows, labels=1)).rstrip()

    @property
    def means(self) -> dict[str, float]:
        """{measure: value} of the only run."""
        return self._only("means").means

    @property
    def per_topic(self) -> dict[str, dict[str, float]]:
        """{topic: {measure: value}} of the only run."""
        return self._only("per_topic").per_topic

    def to_polars(self, *, per_topic: bool = False) -> pl.DataFrame:
        """A row per run, or per run and topic, and a column per measure."""
        return pl.DataFrame(self._columns(per_topic))

    def to_pandas(self, *, per_topic: bool = False) -> Any:
        """The same as `to_polars`, if pandas is installed."""
        import pandas

        return pandas.DataFrame(self._columns(per_topic))

    def _columns(self, per_topic: bool) -> dict[str, list[Any]]:
        rows: list[dict[str, Any]] = []
        for name, scores in self.items():
            if per_topic:
                rows += [{"run": name, "topic": t, **row} for t, row in scores.per_topic.items()]
            else:
                rows.append({"run": name, **scores.means})
        return {column: [row[column] for row in rows] for column in rows[0]}

    def _only(self, wanted: str) -> RunScores:
        first, *others = self.values()
        if others:
            raise Refusal(
                f"These results hold {len(self)} runs. Pick one, as in "
                f"results[{first.name!r}].{wanted}, or take them all with results.to_polars()."
            )
        return first


class MismatchWarning(UserWarning):
    """A run skips judged topics, or spells its ids differently from the qrels."""


class Evaluator:
    """Qrels prepared once, for scoring any number of runs. Threads may share one.

    The keywords are trec_eval's flags. `complete` (-c) scores a judged topic that a run skips as
    an empty ranking; without it the topic is left out, as in pytrec_eval. `threshold` (-l) is the
    lowest relevant grade, `depth` (-M) cuts each ranking, `judged_only` (-J) drops unjudged
    documents, and `collection_size` is -N. `compat=9` gives trec_eval 9's and pytrec_eval's
    numbers. `options` says how to read files whose format is not recognised.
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
        rules = ScoringRules(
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
    qrels: Source, measures: str | Iterable[object], rules: ScoringRules, options: ReadOptions
) -> Scorer:
    chosen = parse_measures(_names(measures), rules.compat)
    if not chosen:
        raise Refusal("Name at least one measure, such as AP or nDCG@10.")
    for measure in chosen:
        if measure.needs_collection_size and rules.collection_size is None:
            raise Refusal(f"{measure} needs the collection's size. Pass collection_size.")
    return Scorer(judgments_of(qrels, options, chosen), chosen, rules)


def score_runs(scorer: Scorer, runs: Sources, options: ReadOptions) -> Results:
    all_scores = scorer.score_all(loaders_of(runs, options))
    for scores in all_scores:
        for warning in scores.warnings:
            # Level 3 is the user's own call.
            warnings.warn(warning, MismatchWarning, stacklevel=3)
    return Results(all_scores, scorer.judgments.notes)


def _names(measures: str | Iterable[object]) -> list[str]:
    # ir_measures' own objects print as their names.
    names = [str(name) for name in ([measures] if isinstance(measures, str) else measures)]
    return sorted(names) if isinstance(measures, set | frozenset) else names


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
    rules = ScoringRules(
        threshold=threshold,
        depth=depth,
        judged_only=judged_only,
        collection_size=collection_size,
        compat=compat,
        keeps_top=True,
    )
    results = score_runs(make_scorer(qrels, measures, rules, options), runs, options)
    all_scores = list(results.values())
    return Comparisons.of_scores(all_scores, method, baseline, results.notes, judged_only)


def pool(runs: Sources, depth: int, *, options: ReadOptions = DEFAULTS) -> dict[str, list[str]]:
    """{topic: documents} in the top `depth` of any run, sorted by id so that no rank shows.

    An unranked set is pooled whole.
    """
    require_whole("depth", depth, 1)

    def top(run: RunInput) -> pl.DataFrame:
        pairs = run.pairs
        is_top = positions(pairs.topic, pairs.value, pairs.document) <= depth
        rows = np.flatnonzero(is_top | (not run.ranked))
        topic = pl.Series(pairs.topics, dtype=pl.String).gather(pairs.topic[rows])
        return pl.DataFrame({"topic": topic, "document": pairs.document.gather(rows)})

    pooled = pl.concat(map_runs(top, loaders_of(runs, options))).unique().sort("topic", "document")
    return dict(pooled.group_by("topic", maintain_order=True).agg("document").iter_rows())
