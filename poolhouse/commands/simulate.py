"""`poolhouse simulate`: simulating pooling strategies on existing qrels, with no database."""

import os
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from poolhouse.read_flags import read_flags
from poolhouse.terminal import print_table, print_text, progress_bar
from poolhouse_core.formats.options import ReadOptions
from poolhouse_core.tables import csv_lines

if TYPE_CHECKING:
    from evaluation.diagnostics.simulation import SimulationResult

PLAIN_COLUMNS = ("strategy", "budget", "judged", "relevant_found", "kendall_tau")
# For a terminal: each field's heading and format.
TABLE = {
    "strategy": ("strategy", ""),
    "budget": ("budget", ","),
    "judged": ("judged", ","),
    "relevant_found": ("relevant", ","),
    "relevant_share": ("share", ".0%"),
    "kendall_tau": ("tau", ".3f"),
    "tau_ap": ("tau-AP", ".3f"),
    "worst_drop": ("worst drop", "d"),
    "left_out_map_change": ("left out: MAP", "+.1%"),
    "left_out_worst_drop": ("worst drop", "d"),
}
FILE = click.Path(path_type=Path, readable=False)


@click.command("simulate", short_help="Simulate pooling strategies on existing qrels.")
@click.option(
    "--strategy",
    "strategies",
    multiple=True,
    required=True,
    metavar="S",
    help="depth, rbp, move-to-front, maxmean, decisive, a list of them, or all.",
)
@click.option(
    "--depth", type=int, required=True, metavar="K", help="The depth of the pool to choose from."
)
@click.option(
    "--budget",
    "budgets",
    multiple=True,
    required=True,
    metavar="N",
    help="Judgments per topic, on average; or a list, as in 35,50,75.",
)
@click.option("--warm-up", default=0, metavar="DEPTH", help="First judge every run to this depth.")
@click.option("--teams", type=FILE, multiple=True, help="A table of runs and their teams.")
@click.option(
    "--leave-out",
    type=click.IntRange(min=0),
    metavar="TEAMS",
    help="Measure the bias on at most this many teams: 20 by default, 0 to skip it.",
)
@click.option("-l", "threshold", default=1, metavar="GRADE", help="The lowest relevant grade.")
@click.option("--details", is_flag=True, help="Add tau-AP, the worst drop and the bias to CSV.")
@click.option(
    "--format",
    "style",
    type=click.Choice(["table", "csv"]),
    help="By default a table on a terminal, and CSV in a pipe.",
)
@read_flags
@click.argument("qrels", type=FILE)
@click.argument("runs", metavar="RUN...", nargs=-1, required=True, type=FILE)
def command(
    *,
    qrels: Path,
    runs: tuple[Path, ...],
    strategies: tuple[str, ...],
    depth: int,
    budgets: tuple[str, ...],
    warm_up: int,
    teams: tuple[Path, ...],
    leave_out: int | None,
    threshold: int,
    details: bool,
    style: str | None,
    options: ReadOptions,
) -> None:
    """Compare the runs' order by MAP under a smaller budget with that on the whole depth-K pool.

    The qrels stand in for the assessors, and a pair that they lack counts as not relevant.
    A RUN is a file, a folder or an archive.
    """
    # The matrices are small, and threads that wait for one another make them many times slower.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imported here so that `poolhouse --help` does not load numpy and polars.
    from evaluation.diagnostics.simulation import (
        TEAMS_LEFT_OUT,
        SimulatedCampaign,
        SimulationSpec,
        parse_budgets,
        read_inputs,
        simulate,
    )
    from pooling.strategies import STRATEGIES

    as_table = style == "table" or (style is None and sys.stdout.isatty())
    details = details or as_table or bool(leave_out)
    if leave_out is None:
        leave_out = TEAMS_LEFT_OUT if details else 0
    words = " ".join(strategies).replace(",", " ").split() or [""]
    names = [name for word in words for name in (STRATEGIES if word == "all" else [word])]
    spec = SimulationSpec(names, depth, parse_budgets(",".join(budgets)), warm_up, leave_out)
    with progress_bar() as progress:
        progress("Reading the runs")
        inputs = read_inputs(qrels, runs, teams, options)
        simulated = SimulatedCampaign(inputs.runset, inputs.qrels, depth, threshold)
        results, notes = simulate(simulated, spec, inputs.teams, progress)
    if not details:
        notes.append("--details adds tau-AP, the worst drop in rank and the bias against a team.")
    elif leave_out and not teams:
        notes.append("Each run counts as a team of its own. Name the teams with --teams.")
    for note in dict.fromkeys(inputs.notes + notes):
        click.echo(f"Note: {note}", err=True)
    if as_table:
        print_table([[heading for heading, _ in TABLE.values()], *map(_table_row, results)])
    else:
        rows = [asdict(result) for result in results]
        columns = list(rows[0] if details else PLAIN_COLUMNS)
        print_text(csv_lines([columns, *([row[name] for name in columns] for row in rows)]))


def _table_row(result: "SimulationResult") -> list[str]:
    row = asdict(result)
    return ["-" if row[key] is None else format(row[key], fmt) for key, (_, fmt) in TABLE.items()]
