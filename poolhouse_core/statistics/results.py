"""A set of comparisons, and what they mean in plain sentences."""

import math
from collections.abc import Sequence
from dataclasses import fields, replace
from typing import TYPE_CHECKING, Any, Self, overload

import numpy as np
import polars as pl

from poolhouse_core.refusal import Refusal
from poolhouse_core.report import counted, some_of
from poolhouse_core.statistics.comparison import Comparison, compare_runs
from poolhouse_core.statistics.method import TESTS, Method
from poolhouse_core.statistics.paired_tests import is_exact
from poolhouse_core.statistics.unjudged import TopResults
from poolhouse_core.tables import aligned_lines

if TYPE_CHECKING:
    from poolhouse_core.scorer import RunScores

HOW = {
    "t": "It asks how often chance would give a mean difference this large, given how much the "
    "difference varies from topic to topic.",
    "randomization": "It swaps the two runs' scores on random topics, and counts how often that "
    "gives a difference this large.",
    "tukey": "It shuffles each topic's scores among all the runs, and counts how often the widest "
    "gap between any two is this large, so it needs no further correction.",
}
# Cohen's conventional bounds.
EFFECTS = ((0.8, "large"), (0.5, "medium"), (0.2, "small"), (0.0, "negligible"))
FEW_TOPICS = 25

COLUMNS = tuple(field.name for field in fields(Comparison))
# Beyond this many, the table says it better than a sentence for each.
MOST_VERDICTS = 3


def p_text(p_value: float) -> str:
    return "<0.0001" if p_value < 0.0001 else f"{p_value:.4f}"


def confidence(method: Method) -> str:
    return f"{100 - method.alpha * 100:g}%"


def explain_method(method: Method, topics: int, pairs: int) -> str:
    text = f"{TESTS[method.test]} over {counted(topics, 'topic')}, two-sided"
    if _is_exact(method, topics):
        text += ", over every permutation"
    elif method.test != "t":
        text += f", with {method.trials:,} trials from seed {method.seed}"
    text += f". {HOW[method.test]}"
    if pairs > 1 and method.applied_correction != "none":
        name = method.correction.capitalize()
        text += f" {name}'s correction adjusts the p-values for making {pairs:,} comparisons."
    return text


def verdict(row: Comparison, method: Method, measure: str = "") -> str:
    """`measure` replaces the row's own name for it."""
    measure = measure or row.measure
    if row.verdict == "needs_judging":
        return (
            f"{row.run_a} and {row.run_b} cannot be compared in {measure} yet: documents that "
            "nobody has judged could change the answer. Judge the top "
            f"{row.judging_depth} of both runs."
        )
    if not row.wins and not row.losses:
        return f"{row.run_a} and {row.run_b} have the same {measure} on every topic."
    higher, lower = (row.run_a, row.run_b) if row.difference >= 0 else (row.run_b, row.run_a)
    gap = f"{higher} scores {abs(row.difference):.4f} higher than {lower} in {measure}"
    if not row.difference:
        gap = f"{higher} and {lower} have the same {measure} overall"
    elif row.effect_size is not None:
        size = next(name for bound, name in EFFECTS if abs(row.effect_size) >= bound)
        gap += f", a {size} effect"
    p = p_text(row.p_adjusted).replace("<", "< ")
    p = f"{'p' if row.p_adjusted == row.p_value else 'adjusted p'} {p if '<' in p else f'= {p}'}"
    if row.significant:
        return f"{gap}. Chance would rarely give such a gap ({p}), so it is significant."
    return f"{gap}. Chance could give such a gap ({p}), so these topics cannot tell them apart."


def completeness_note(tops: TopResults, runs: list[int]) -> list[str]:
    places = np.array(runs)
    if tops.taken_as_complete(places, places).sum() < 2:
        return []
    return [
        "The qrels list only relevant documents. The verdicts take that list as complete, and "
        "every other document as not relevant."
    ]


def cautions(method: Method, topics: int, pairs: int) -> list[str]:
    text = []
    if topics < FEW_TOPICS:
        text.append(
            f"With only {topics} topics a test misses all but large differences. "
            "Fifty is the usual minimum."
        )
    if method.test == "randomization":
        factor = 1 if method.correction == "none" else pairs
        needed = math.ceil(factor / method.alpha)
        if needed > 2 ** min(topics - 1, 63):
            text.append("With so few topics there are too few permutations to reach significance.")
        elif needed > method.trials:
            text.append(
                f"With {method.trials:,} trials no p-value can reach {method.alpha:g} here. Use "
                f"at least {needed:,} trials, compare fewer runs, or choose Tukey's test."
            )
    return text


def _is_exact(method: Method, topics: int) -> bool:
    return method.test == "randomization" and is_exact(topics, method.trials)


class Comparisons(Sequence[Comparison]):
    """A row for each pair of runs and measure."""

    def __init__(self, rows: list[Comparison], method: Method, notes: Sequence[str] = ()) -> None:
        self._rows = rows
        self.method = method
        first = rows[0]
        topics = first.wins + first.ties + first.losses
        pairs = sum(row.measure == first.measure for row in rows)
        self.explanation = explain_method(method, topics, pairs)
        self.notes = [*notes, *cautions(method, topics, pairs)]
        self.needing_judging = [row for row in rows if row.verdict == "needs_judging"]

    @classmethod
    def of_scores(
        cls,
        runs: Sequence["RunScores"],
        method: Method,
        baseline: str | None = None,
        notes: Sequence[str] = (),
        judged_only: bool = False,
    ) -> Self:
        """From runs scored on the same topics. Each measure is corrected by itself."""
        names = dict(enumerate(run.name for run in runs))
        place = None if baseline is None else _place_of(baseline, runs)
        tops = TopResults.of_each([run.top for run in runs if run.top is not None], judged_only)
        tops = replace(tops, hashes=np.array([run.top_hash for run in runs], np.uint64))
        rows = [
            row
            for measure in runs[0].values
            for per_topic in [np.array([run.values[measure] for run in runs])]
            for row in compare_runs(measure, names, per_topic, tops, method, place)
        ]
        return cls(rows, method, [*notes, *completeness_note(tops, list(names))])

    @property
    def caveats(self) -> list[str]:
        """What must go with these rows where their sentences do not."""
        rows = self.needing_judging
        if not rows:
            return []
        depth = max(row.judging_depth for row in rows)
        which = "this verdict" if len(self) == 1 else f"{len(rows):,} of the {len(self):,} verdicts"
        return [
            f"Needs judging: documents in the top {depth} that nobody has judged could overturn "
            f"{which}."
        ]

    @overload
    def __getitem__(self, index: int) -> Comparison: ...
    @overload
    def __getitem__(self, index: slice) -> list[Comparison]: ...
    def __getitem__(self, index: int | slice) -> Comparison | list[Comparison]:
        return self._rows[index]

    def __len__(self) -> int:
        return len(self._rows)

    def __repr__(self) -> str:
        return "".join(aligned_lines(self.as_text(), labels=3)).rstrip()

    @property
    def verdicts(self) -> list[str]:
        """A plain sentence for each row."""
        return [verdict(row, self.method) for row in self]

    def as_text(self) -> list[list[str]]:
        """A header and rows for people to read. A star marks a significant difference."""
        interval = f"{confidence(self.method)} interval"
        header = ["run a", "run b", "measure", "a - b", interval, "effect", "w/t/l", "p", "adj. p "]
        return [[*header, "judged a/b", "verdict"], *map(_as_text, self)]

    def to_polars(self) -> pl.DataFrame:
        figures = dict.fromkeys(("effect_size", "ci_low", "ci_high"), pl.Float64)
        return pl.DataFrame(self._columns(), schema_overrides=figures)

    def to_pandas(self) -> Any:
        """The same as `to_polars`, for those who have pandas installed."""
        import pandas

        return pandas.DataFrame(self._columns())

    def _columns(self) -> dict[str, list[Any]]:
        return {column: [getattr(row, column) for row in self] for column in COLUMNS}


def _place_of(baseline: str, runs: Sequence["RunScores"]) -> int:
    places = [at for at, run in enumerate(runs) if baseline == run.name]
    places = places or [at for at, run in enumerate(runs) if baseline in run.names]
    if len(places) != 1:
        names = some_of([run.name for run in runs])
        raise Refusal(f"The baseline must be one of the runs ({names}), not {baseline!r}.")
    return places[0]


def _as_text(row: Comparison) -> list[str]:
    return [
        row.run_a,
        row.run_b,
        row.measure,
        f"{row.difference:+.4f}",
        "-" if None in (row.ci_low, row.ci_high) else f"{row.ci_low:+.4f} to {row.ci_high:+.4f}",
        "-" if row.effect_size is None else f"{row.effect_size:+.2f}",
        f"{row.wins}/{row.ties}/{row.losses}",
        p_text(row.p_value),
        p_text(row.p_adjusted) + ("*" if row.significant else " "),
        f"{row.judged_a:.0%}/{row.judged_b:.0%}",
        row.verdict.replace("_", " "),
    ]
