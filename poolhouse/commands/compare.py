"""`poolhouse compare`: significance tests between runs, with no database."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from poolhouse.read_flags import read_flags
from poolhouse.terminal import print_table, print_text, progress_bar
from poolhouse_core.formats.options import ReadOptions
from poolhouse_core.refusal import Refusal
from poolhouse_core.tables import csv_lines

if TYPE_CHECKING:
    from poolhouse_core.statistics.results import Comparisons

PLAIN_COLUMNS = ("run_a", "run_b", "measure", "difference", "p_value", "p_adjusted", "verdict")
RULES = ("threshold", "depth", "judged_only", "collection_size", "compat")


@click.command(
    "compare",
    short_help="Test whether runs differ significantly.",
    context_settings={"show_default": True},
)
@click.option(
    "-m",
    "--measure",
    "names",
    multiple=True,
    default=["AP"],
    metavar="NAME",
    help="A measure to compare by. May be repeated.",
)
@click.option(
    "--test",
    type=click.Choice(["t", "randomization", "tukey"]),
    default="t",
    help="The paired t-test, the paired randomization test or the randomized Tukey HSD.",
)
@click.option(
    "--correction",
    type=click.Choice(["holm", "bonferroni", "none"]),
    default="holm",
    help="The correction for multiple comparisons. Tukey's test needs none.",
)
@click.option("--baseline", metavar="RUN", help="Test each run against this one, by tag or path.")
@click.option("--alpha", default=0.05, help="The significance level.")
@click.option("--trials", default=10_000, help="Trials of a randomized test.")
@click.option("--seed", default=0, help="The seed of a randomized test.")
@click.option(
    "--format",
    "style",
    type=click.Choice(["table", "csv", "json"]),
    help="By default a table on a terminal, and CSV in a pipe.",
)
@click.option(
    "--details", is_flag=True, help="Add intervals, means, wins and judged shares to CSV."
)
@click.option("-l", "threshold", default=1, metavar="GRADE", help="The lowest relevant grade.")
@click.option("-M", "depth", type=int, metavar="K", help="Score only the top K of each ranking.")
@click.option("-J", "judged_only", is_flag=True, help="Drop unjudged documents.")
@click.option("-N", "collection_size", type=int, metavar="SIZE", help="The collection's size.")
@click.option("-c", is_flag=True, hidden=True, expose_value=False)
@click.option(
    "--compat", type=click.Choice([9, 10]), default=10, help="The version of trec_eval to follow."
)
@read_flags
@click.argument("qrels", type=click.Path(path_type=Path, readable=False))
@click.argument(
    "runs",
    metavar="RUN RUN...",
    nargs=-1,
    required=True,
    type=click.Path(path_type=Path, readable=False),
)
def command(
    *,
    qrels: Path,
    runs: tuple[Path, ...],
    names: tuple[str, ...],
    baseline: str | None,
    style: str | None,
    details: bool,
    options: ReadOptions,
    **choices: Any,
) -> None:
    """Test every pair of runs. The difference is the first run's mean minus the second's.

    A RUN is a file, a folder or an archive. A judged topic that a run skips scores 0.
    """
    # Imported here so that `poolhouse --help` does not load numpy and polars.
    from poolhouse_core.measures import parse_measures
    from poolhouse_core.scorer import Scorer, ScoringRules, find_runs, read_judgments
    from poolhouse_core.statistics.method import Method
    from poolhouse_core.statistics.results import COLUMNS, Comparisons

    rules = ScoringRules(**{name: choices.pop(name) for name in RULES}, keeps_top=True)
    method = Method(**choices)
    measures = parse_measures(names, rules.compat)
    for measure in measures:
        if measure.needs_collection_size and not rules.collection_size:
            raise Refusal(f"{measure} needs the collection's size. Give it with -N.")
    with progress_bar() as progress:
        progress("Scoring the runs")
        judgments = read_judgments(qrels, options, measures)
        all_scores = Scorer(judgments, measures, rules).score_all(find_runs(runs, options))
        run_notes = (note for scores in all_scores for note in (*scores.notes, *scores.warnings))
        progress("Testing")
        notes = [*judgments.notes, *run_notes]
        results = Comparisons.of_scores(all_scores, method, baseline, notes, rules.judged_only)
    for note in dict.fromkeys([*results.notes, *results.caveats]):
        click.echo(f"Note: {note}", err=True)
    match style or ("table" if sys.stdout.isatty() else "csv"):
        case "table":
            print_table(results.as_text(), labels=3)
            print_text([f"\n{_explanation(results)}\n"])
        case "json":
            rows = ",\n".join(json.dumps(vars(row), ensure_ascii=False) for row in results)
            print_text([f"[\n{rows}\n]\n"])
        case _:
            columns = COLUMNS if details else PLAIN_COLUMNS
            cells = ([getattr(row, column) for column in columns] for row in results)
            print_text(csv_lines([columns, *cells]))


def _explanation(results: "Comparisons") -> str:
    from poolhouse_core.statistics.results import MOST_VERDICTS

    key = (
        f"* marks an adjusted p of at most {results.method.alpha:g}. The effect is the difference "
        "in standard deviations; w/t/l counts the topics that run a wins, ties and loses. "
        "Judged is the share of each run's top documents that have a grade."
    )
    verdicts = results.verdicts if len(results) <= MOST_VERDICTS else []
    paragraphs = [*verdicts, results.explanation, key]
    printable = ("".join(c if c.isprintable() else " " for c in each) for each in paragraphs)
    return "\n\n".join(map(click.wrap_text, printable))
