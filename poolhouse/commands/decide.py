"""`poolhouse decide`: which run is better, from a sample of judgments."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from poolhouse.ops.startup import open_campaign
from poolhouse.read_flags import read_flags
from poolhouse.terminal import print_table, print_text, progress_bar
from poolhouse_core.formats.options import ReadOptions
from poolhouse_core.refusal import Refusal
from poolhouse_core.tables import csv_lines

FILE = click.Path(path_type=Path, readable=False)
COLUMNS = ("run_a", "run_b", "measure", "judged", "difference", "ci_low", "ci_high")
REPLAY_ONLY = {"labels": "--labels", "seed": "--seed", "repeats": "--repeats", "threshold": "-l"}


@click.command("decide", short_help="Decide between runs from a sample of judgments.")
@click.argument("names", metavar="NAME RUN RUN...", nargs=-1, required=True)
@click.option(
    "-m",
    "--measure",
    default="DCG@10",
    show_default=True,
    metavar="NAME",
    help="P@k, DCG@k, nDCG@k or RBP.",
)
@click.option("--model", metavar="MODEL", help="Use this model's labels to narrow the intervals.")
@click.option(
    "--judgments",
    type=click.IntRange(min=0),
    metavar="N",
    help="The sample's size in all: raise it to add a batch. A first sample has 100 by default.",
)
@click.option("--weighted", is_flag=True, help="Weight each topic by its weight.")
@click.option("--replay", type=FILE, metavar="QRELS", help="Let these qrels do the judging.")
@click.option(
    "--labels", type=FILE, metavar="FILE", help="In a replay: a model's labels, as qrels."
)
@click.option("--seed", type=click.IntRange(min=0), metavar="S", help="In a replay: 0 by default.")
@click.option("--repeats", type=click.IntRange(min=1), metavar="R", help="In a replay: how many.")
@click.option(
    "-l",
    "threshold",
    type=click.IntRange(min=0),
    metavar="GRADE",
    help="In a replay: the lowest relevant grade, 1 by default.",
)
@read_flags
def command(
    *,
    names: tuple[str, ...],
    measure: str,
    model: str | None,
    judgments: int | None,
    weighted: bool,
    replay: Path | None,
    options: ReadOptions,
    **of_replay: Any,
) -> None:
    """Queue a random sample of the pairs that matter most, and print the estimate so far.

    The difference is the first run's mean minus the second's. With --replay, leave out NAME and
    give each RUN as a file: that needs no database.
    """
    given = {name: value for name, value in of_replay.items() if value is not None}
    if replay is None:
        if given:
            raise Refusal(f"{REPLAY_ONLY[next(iter(given))]} goes only with --replay.")
        _decide(names[0], names[1:], measure, model or "", weighted, judgments)
    elif model or weighted:
        raise Refusal("--model and --weighted need a campaign. Give a replay --labels instead.")
    elif not judgments:
        raise Refusal("A replay needs the sample's size, as in --judgments 100.")
    else:
        _replay(replay, list(map(Path, names)), measure, judgments, options, **given)


def _decide(
    name: str, runs: Sequence[str], measure: str, model: str, weighted: bool, judgments: int | None
) -> None:
    campaign = open_campaign(name)
    from evaluation.deciding.batches import draw_sample
    from evaluation.deciding.decision import decide
    from evaluation.deciding.question import Question
    from pooling.runs.editing import find_run

    run_ids = [find_run(campaign, run).pk for run in runs]
    question = Question.of(campaign, run_ids, measure, model, weighted)
    if queued := draw_sample(question=question, judgments=judgments):
        click.echo(f"Queued {queued:,} for judging.", err=True)
    decision = decide(question)
    for note in decision.notes:
        click.echo(f"Note: {note}", err=True)
    columns = (*COLUMNS, "other_topics_low", "other_topics_high", "more", "verdict")
    shared = {"measure": question.measure.name, "judged": decision.judged}
    _print(columns, [[(vars(gap) | shared)[name] for name in columns] for gap in decision.gaps])
    if on_terminal := sys.stdout.isatty():
        click.echo()
        scores = [[each.run, each.estimate, each.ci_low, each.ci_high] for each in decision.scores]
        _print(("run", "estimate", "ci_low", "ci_high"), scores, labels=1)
        click.echo()
    for gap in decision.gaps:
        click.echo(gap.sentence, err=not on_terminal)


def _replay(
    qrels: Path,
    paths: Sequence[Path],
    name: str,
    judgments: int,
    options: ReadOptions,
    labels: Path | None = None,
    seed: int = 0,
    repeats: int = 1,
    threshold: int = 1,
) -> None:
    # Imported here so that `poolhouse --help` does not load numpy and polars.
    from poolhouse_core.deciding.files import read_replay
    from poolhouse_core.measures import parse_measure

    measure, rows = parse_measure(name), []
    with progress_bar() as progress:
        progress("Reading the runs")
        replay, runs, notes = read_replay(qrels, paths, labels, measure, threshold, options)
        for repeat in range(repeats):
            progress("Replaying", repeat / repeats)
            sample = replay.draw(judgments, seed + repeat)
            for gap in replay.judge(sample).gaps:
                figures = int(sample.drawn.sum()), gap.estimate.value, *gap.estimate.these_topics
                rows.append([runs[gap.a], runs[gap.b], measure.name, *figures, gap.verdict])
    for note in dict.fromkeys(notes):
        click.echo(f"Note: {note}", err=True)
    _print((*COLUMNS, "verdict"), rows)


def _print(columns: Sequence[str], rows: Sequence[Sequence[Any]], labels: int = 3) -> None:
    def shown(cell: Any) -> Any:
        return f"{cell:.4f}" if isinstance(cell, float) else "-" if cell is None else cell

    if sys.stdout.isatty():
        print_table([columns, *(list(map(shown, row)) for row in rows)], labels)
    else:
        print_text(csv_lines([columns, *rows]))
