"""A comparison as a table for a paper."""

from campaigns.templatetags.figures import percent
from evaluation.headings import figure, heading
from evaluation.latex import Column, Grid, latex_table
from evaluation.measures import Measure
from evaluation.measures.coverage import coverage_depth
from evaluation.statistics.results import Comparisons
from evaluation.statistics.wording import p_text
from evaluation.templatetags.comparisons import signed, verdict
from evaluation.viewing import Viewing


def comparison_table(
    viewing: Viewing, measure: Measure, places: list[int], results: Comparisons
) -> str:
    """The runs' scores, then the tests of their pairs."""
    scores, name = viewing.scores, heading(measure)
    names = [scores.runs[place].name for place in places]
    judged = viewing.top_results(measure).judged_shares(measure)[places]
    runs = Grid(
        [Column.of("Run", names, is_text=True)],
        [
            Column.of(name, (figure(measure, each) for each in scores.summary(measure)[places])),
            Column.of(f"Top {coverage_depth(measure)} judged", map(percent, judged.tolist())),
        ],
    )
    pairs = Grid(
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
        viewing.topics and f"Only topics {viewing.topics}.",
        *viewing.caveats,
    ]
    caption = f"Runs of {viewing.access.campaign.name} compared by {name}, {viewing.basis}."
    return latex_table("Runs compared", caption, " ".join(filter(None, notes)), runs, pairs)
