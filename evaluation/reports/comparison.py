"""Comparing a campaign's runs: significance tests, overlaid curves, and a table for a paper."""

from collections.abc import Sequence
from dataclasses import dataclass

from campaigns.people.access import May
from evaluation.charts import style
from evaluation.charts.lines import Line, LineChart
from evaluation.reports.latex import Column, LatexGrid, latex_table
from evaluation.reports.run import CURVE
from evaluation.scores.campaign import Scores
from evaluation.scores.context import ScoreContext
from evaluation.scores.headings import figure, heading
from evaluation.scores.winners import winner_note
from poolhouse_core.figures import percent, signed, verdict
from poolhouse_core.measures import Measure
from poolhouse_core.measures.coverage import coverage_depth
from poolhouse_core.measures.families.interpolated import ELEVEN_LEVELS
from poolhouse_core.refusal import Refusal
from poolhouse_core.statistics.comparison import compare_runs
from poolhouse_core.statistics.method import USUAL_METHOD, Method
from poolhouse_core.statistics.results import Comparisons, completeness_note, p_text
from poolhouse_core.tables import Table

# Limits on a page's work, in units of one shuffled score. An organizer's is about a second.
ORGANIZERS_WORK = 130_000_000
READERS_WORK = 20_000_000
READERS_RUNS = 20
# Making a pair's row, besides its arithmetic.
WORK_OF_A_ROW = 1_000


@dataclass(frozen=True)
class ChosenRuns:
    """Places in `scores.runs`."""

    # Best first.
    places: list[int]
    baseline: int | None
    # The two that are shown topic by topic.
    pair: tuple[int, int]


def compare_scores(
    scoring: ScoreContext,
    places: Sequence[int],
    measure: Measure,
    method: Method = USUAL_METHOD,
    baseline: int | None = None,
) -> Comparisons:
    """Test the runs at these places of `scores.runs`: every pair, or each against `baseline`."""
    check_comparison(scoring, places, measure, method, baseline)
    scores, tops = scoring.scores, scoring.top_results(measure)
    names = {place: scores.runs[place].name for place in places}
    rows = compare_runs(
        measure, names, scores.per_topic[measure], tops, method, baseline, scores.weights
    )
    notes = winner_note(scoring, measure, places) + completeness_note(tops, list(places))
    return Comparisons(rows, method, notes)


def check_comparison(
    scoring: ScoreContext,
    places: Sequence[int],
    measure: Measure,
    method: Method,
    baseline: int | None,
) -> int:
    """Refuses a comparison that is impossible or too slow. Returns the work that it will take."""
    access, scores = scoring.access, scoring.scores
    if baseline is not None and baseline not in places:
        raise Refusal("The baseline must be one of the runs compared.")
    require_scores(scores, places, measure)
    organizes = access.allows(May.ORGANIZE)
    if len(places) > READERS_RUNS and not organizes:
        raise Refusal(f"Choose at most {READERS_RUNS} runs to compare, not {len(places):,}.")
    runs, topics = len(places), len(scores.topics)
    pairs = runs * (runs - 1) // 2 if baseline is None else runs - 1
    per_trial = {
        "t": 0,
        "randomization": pairs + 8 * runs + topics * (16 + runs) // 64,
        "tukey": (runs + 2) * topics,
    }
    work = pairs * (WORK_OF_A_ROW + 2 * topics) + method.trials * per_trial[method.test]
    if work > (ORGANIZERS_WORK if organizes else READERS_WORK):
        fewer = "fewer runs" if method.test == "t" else "fewer runs or trials, or the t-test"
        elsewhere = " `poolhouse compare` can do more." if organizes else ""
        raise Refusal(f"That is more testing than a page can do. Choose {fewer}.{elsewhere}")
    return work


def require_scores(scores: Scores, places: Sequence[int], measure: Measure) -> None:
    if measure in scores.unavailable:
        raise Refusal(scores.unavailable[measure])
    for place in places:
        if not (scores.runs[place].ranked or measure.is_set_measure):
            raise Refusal(
                f"{scores.runs[place]} is an unranked set, and has no {measure.name}. "
                "Leave it out, or choose a set measure such as SetF."
            )


class Curves:
    """Precision-recall curves of the pair, then of the best other ranked runs: one per colour."""

    def __init__(self, scores: Scores, chosen: ChosenRuns) -> None:
        wanted = dict.fromkeys([*chosen.pair, *chosen.places])
        ranked = [place for place in wanted if scores.runs[place].ranked]
        places = ranked[: len(style.COLOURS)]
        self.caption = "Interpolated precision at each level of recall, averaged over the topics."
        if len(ranked) > len(places):
            self.caption += f" These two and the best of the rest: {len(places)} of {len(ranked)}."
        self.runs = [scores.runs[place] for place in places]
        # By level, then by run.
        self.levels = [
            (level, measure.summarize(scores.per_topic[measure][places], scores.weights).tolist())
            for level, measure in zip(ELEVEN_LEVELS, CURVE, strict=True)
        ]

    def chart(self) -> LineChart:
        lines = [
            Line(run.name, ELEVEN_LEVELS, [precisions[at] for _, precisions in self.levels])
            for at, run in enumerate(self.runs)
        ]
        return LineChart("Recall", "Interpolated precision", lines, x_range=(0, 1), y_range=(0, 1))

    def table(self) -> Table:
        rows = (
            (run.name, level, precisions[at])
            for at, run in enumerate(self.runs)
            for level, precisions in self.levels
        )
        return Table(["run", "recall", "precision"], rows)


def comparison_table(
    scoring: ScoreContext, measure: Measure, places: list[int], results: Comparisons
) -> str:
    """The runs' scores, then the tests of their pairs."""
    scores, name = scoring.scores, heading(measure)
    names = [scores.runs[place].name for place in places]
    judged = scoring.top_results(measure).judged_shares(measure)[places]
    runs = LatexGrid(
        [Column.of("Run", names, is_text=True)],
        [
            Column.of(name, (figure(measure, each) for each in scores.summary(measure)[places])),
            Column.of(f"Top {coverage_depth(measure)} judged", map(percent, judged.tolist())),
        ],
    )
    pairs = LatexGrid(
        [
            Column.of("Run A", (row.run_a for row in results), is_text=True),
            Column.of("Run B", (row.run_b for row in results), is_text=True),
        ],
        [
            Column.of("A − B", (signed(row.difference) for row in results)),
            Column.of("Adjusted p", (p_text(row.p_adjusted) for row in results)),
            Column.of("Verdict", (verdict(row.verdict) for row in results), is_text=True),
        ],
    )
    notes = [
        results.explanation,
        f"A run is better at an adjusted p of at most {results.method.alpha:g}.",
        *results.caveats,
        *results.notes,
        scoring.choice.subset and f"Only {scoring.choice.subset}.",
        *scoring.caveats,
    ]
    caption = f"Runs of {scoring.access.campaign.name} compared by {name}, {scoring.basis}."
    return latex_table("Runs compared", caption, " ".join(filter(None, notes)), runs, pairs)
