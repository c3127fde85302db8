"""`poolhouse eval`: trec_eval's flags and output, with no database."""

import atexit
import gc
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from poolhouse.read_flags import read_flags
from poolhouse.terminal import print_table, print_text
from poolhouse_core.formats.options import ReadOptions
from poolhouse_core.refusal import Refusal

if TYPE_CHECKING:
    from poolhouse_core.formats.files import InputFile

LARGEST = 2**31 - 1


def _unsupported(short: str, long: str, what: str, allowed: str | None = None) -> Any:
    def check(_context: click.Context, _option: click.Parameter, value: str | None) -> None:
        if value not in (None, allowed):
            raise Refusal(f"{short} {value} is not supported: Poolhouse {what}.")

    return click.option(short, long, hidden=True, expose_value=False, callback=check)


FLAGS = (
    click.option(
        "-m",
        "--measure",
        "names",
        multiple=True,
        metavar="NAME",
        help="A measure (map, P.5,10, nDCG@10, 'AP(rel=2)') or a group (official, set, all_trec). "
        "May be repeated.",
    ),
    click.option(
        "-q", "--query_eval_wanted", "per_topic", is_flag=True, help="Print each topic's scores."
    ),
    click.option("-n", "--nosummary", "no_summary", is_flag=True, help="Leave out the summary."),
    click.option(
        "-c",
        "--complete_rel_info_wanted",
        "complete",
        is_flag=True,
        help="Score a judged topic that a run skips as 0.",
    ),
    click.option(
        "-l",
        "--level_for_rel",
        "threshold",
        type=click.IntRange(0, LARGEST),
        default=1,
        metavar="GRADE",
        help="The lowest relevant grade; 1 by default.",
    ),
    click.option(
        "-M",
        "--Max_retrieved_per_topic",
        "depth",
        type=click.IntRange(min=0),
        callback=lambda _context, _option, depth: depth and min(depth, LARGEST),
        metavar="K",
        help="Score only the top K of each ranking.",
    ),
    click.option(
        "-J", "--Judged_docs_only", "judged_only", is_flag=True, help="Drop unjudged documents."
    ),
    click.option(
        "-N",
        "--Number_docs_in_coll",
        "collection_size",
        type=click.IntRange(min=0),
        callback=lambda _context, _option, size: size or None,
        metavar="SIZE",
        help="The number of documents in the collection.",
    ),
    click.version_option(None, "-v", "--version", package_name="poolhouse", prog_name="poolhouse"),
    _unsupported(
        "-R",
        "--Rel_info_format",
        "scores graded judgments, not preference judgments or judgment groups",
        allowed="qrels",
    ),
    _unsupported(
        "-T", "--Results_format", "takes a run's format from --form", allowed="trec_results"
    ),
    _unsupported("-Z", "--Zscore", "does not turn scores into z-scores"),
    _unsupported("-D", "--Debug_level", "has no debugging output", allowed="0"),
)


def trec_eval_flags(command: Callable[..., Any]) -> Callable[..., Any]:
    for flag in reversed(FLAGS):
        command = flag(command)
    return command


def _list_measures(context: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted:
        from poolhouse_core.measures import catalogue

        page = context.make_formatter()
        page.write_dl(
            [
                (family.example, f"{family.explanation} Names: {', '.join(family.spellings)}.")
                for family in catalogue()
            ]
        )
        click.echo(page.getvalue(), nl=False)
        context.exit()


@click.command("eval", short_help="Score runs as trec_eval does.")
@trec_eval_flags
@click.option(
    "--compat",
    type=click.Choice([9, 10]),
    default=10,
    help="The version of trec_eval to follow. Most published scores used 9.",
)
@click.option(
    "--format",
    "style",
    type=click.Choice(["trec", "csv", "json", "table"]),
    default="trec",
    help="How to print the scores.",
)
@click.option(
    "--list-measures",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_list_measures,
    help="Explain every measure and exit.",
)
@read_flags
@click.argument("qrels")
@click.argument("runs", metavar="RUN...", nargs=-1, required=True)
def command(
    *,
    qrels: str,
    runs: tuple[str, ...],
    names: tuple[str, ...],
    per_topic: bool,
    complete: bool,
    no_summary: bool,
    compat: int,
    style: str,
    options: ReadOptions,
    **rules: Any,
) -> None:
    """Score runs against qrels, and print what trec_eval would.

    A RUN is a file, a folder or an archive; - is standard input.
    """
    _shorten_start_and_exit()
    # Imported here so that `poolhouse --help` does not load numpy and polars.
    from poolhouse_core.scorer import Scorer, ScoringRules, find_runs, read_judgments
    from poolhouse_core.scorer.output import render, select, table_rows

    if [qrels, *runs].count("-") > 1:
        raise Refusal("Standard input can be read only once. Give the other files by name.")
    selection = select(names or ("official",), compat)
    if style != "trec" and not selection.measures:
        raise Refusal(f"--format {style} has no rows of text. Name a measure, as in -m map.")
    for measure in selection.measures:
        if measure.needs_collection_size and not rules["collection_size"]:
            raise Refusal(f"{measure} needs the collection's size. Give it with -N.")
    judgments = read_judgments(_input_file(qrels), options, selection.measures)
    scorer = Scorer(
        judgments,
        selection.measures,
        ScoringRules(
            skipped="zero" if complete else "refuse" if compat >= 10 else "leave out",
            compat=compat,
            relstring_length=max(selection.relstrings.values(), default=0) * per_topic,
            **rules,
        ),
    )
    all_scores = scorer.score_all(find_runs(map(_input_file, runs), options))
    run_notes = (note for scores in all_scores for note in (*scores.notes, *scores.warnings))
    for note in dict.fromkeys([*judgments.notes, *run_notes]):
        click.echo(f"Note: {note}", err=True)
    summary = not no_summary
    if style == "table":
        print_table(table_rows(all_scores, per_topic, summary), labels=1 + per_topic)
    else:
        print_text(
            render(all_scores, selection, style, compat, per_topic=per_topic, summary=summary)
        )


def _shorten_start_and_exit() -> None:
    """Scripts call this command once per run, and this saves a sixth of each call's time."""
    # Scoring multiplies no matrices, so BLAS need not start its threads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Skip the garbage collection at exit.
    atexit.register(gc.freeze)


def _input_file(argument: str) -> "Path | InputFile":
    from poolhouse_core.formats.files import InputFile

    if argument == "-":
        return InputFile.of("standard input", sys.stdin.buffer.read())
    return Path(argument)
