"""A set of comparisons, with what is needed to read them."""

from collections.abc import Sequence
from dataclasses import fields
from typing import TYPE_CHECKING, Any, Self, overload

import numpy as np
import polars as pl

from campaigns.refusal import Refusal
from campaigns.report import some_of
from evaluation.statistics import wording
from evaluation.statistics.comparison import Comparison, compare_runs
from evaluation.statistics.method import Method
from evaluation.statistics.unjudged import TopResults

if TYPE_CHECKING:
    from evaluation.scorer import RunScores

COLUMNS = tuple(field.name for field in fields(Comparison))
# Beyond this many, the table says it better than a sentence for each.
MOST_VERDICTS = 3


class Comparisons(Sequence[Comparison]):
    """A row for each pair of runs and measure."""

    def __init__(self, rows: list[Comparison], method: Method, notes: Sequence[str] = ()) -> None:
        self._rows = rows
        self.method = method
        first = rows[0]
        topics = first.wins + first.ties + first.losses
        pairs = sum(row.measure == first.measure for row in rows)
        self.explanation = wording.explain_method(method, topics, pairs)
        self.notes = [*notes, *wording.cautions(method, topics, pairs)]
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
        rows = [
            row
            for measure in runs[0].values
            for per_topic in [np.array([run.values[measure] for run in runs])]
            for row in compare_runs(measure, names, per_topic, tops, method, place)
        ]
        return cls(rows, method, [*notes, *wording.completeness_note(tops, list(names))])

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
        header, *rows = self.as_text()
        widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
        line = "  ".join(f"{{:{'<' if at < 3 else '>'}{w}}}" for at, w in enumerate(widths))
        return "\n".join(line.format(*row).rstrip() for row in (header, *rows))

    @property
    def verdicts(self) -> list[str]:
        """A plain sentence for each row."""
        return [wording.verdict(row, self.method) for row in self]

    def as_text(self) -> list[list[str]]:
        """A header and rows for people to read. A star marks a significant difference."""
        interval = f"{wording.confidence(self.method)} interval"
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
        *(name if name.isprintable() else repr(name) for name in (row.run_a, row.run_b)),
        row.measure,
        f"{row.difference:+.4f}",
        "-" if None in (row.ci_low, row.ci_high) else f"{row.ci_low:+.4f} to {row.ci_high:+.4f}",
        "-" if row.effect_size is None else f"{row.effect_size:+.2f}",
        f"{row.wins}/{row.ties}/{row.losses}",
        wording.p_text(row.p_value),
        wording.p_text(row.p_adjusted) + ("*" if row.significant else " "),
        f"{row.judged_a:.0%}/{row.judged_b:.0%}",
        row.verdict.replace("_", " "),
    ]
