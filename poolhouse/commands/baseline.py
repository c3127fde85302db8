import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from poolhouse.ops.startup import open_campaign
from poolhouse.read_flags import read_flags
from poolhouse.terminal import print_table, print_text, progress_bar, run_action
from poolhouse_core.formats.options import ReadOptions
from poolhouse_core.refusal import Refusal

Command = Callable[..., Any]


def flags(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def add(function: Command) -> Command:
        for option in reversed(options):
            function = option(function)
        return function

    return add


def split_fields(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> Any:
    return " ".join(given).lower().replace(",", " ").replace("+", " ").split() if given else None


word_flags = flags(
    click.option(
        "--language",
        type=str.lower,
        metavar="NAME",
        help="A Snowball language, or other. [default: the campaign's, initially english]",
    ),
    click.option("--stem/--no-stem", default=True, help="Match other forms of a word."),
)
ranking_flags = flags(
    word_flags,
    click.option("--stop/--no-stop", default=True, help="Drop the words on the stop list."),
    click.option(
        "--fields",
        multiple=True,
        callback=split_fields,
        metavar="LIST",
        help="The topic fields to search with: title,description,narrative. [default: title]",
    ),
    click.option("--depth", type=int, metavar="K", help="Documents per topic. [default: 1000]"),
)
weighting_flags = flags(
    click.option("--tf", metavar="log|raw|relative", help="Term frequency. [default: log]"),
    click.option(
        "--scoring", metavar="sum|cosine", help="How term weights are combined. [default: sum]"
    ),
)
name_flags = flags(
    click.option("--name", default="", help="The run's name. [default: result from its settings]"),
    click.option("--team", default="", metavar="NAME", help="The run's team."),
)


@click.group("baseline")
@click.argument("name")
@click.pass_context
def command(context: click.Context, name: str) -> None:
    """Add a run to the campaign NAME, retrieved from its own documents."""
    context.obj = name


@command.command()
@flags(ranking_flags, weighting_flags, name_flags)
@click.option("--threshold", type=float, help="Index only terms with a higher weight. [default: 0]")
@click.option(
    "--terms", metavar="words|words+phrases|phrases", help="What to index. [default: words]"
)
@click.pass_obj
def tfidf(campaign_name: str, /, **choices: Any) -> None:
    """Rank by term frequency times inverse document frequency."""
    _add(open_campaign(campaign_name), method="tfidf", **choices)


@command.command()
@flags(ranking_flags, name_flags)
@click.option("--k1", type=float, help="Term frequency saturation. [default: 1.2]")
@click.option("--b", type=float, help="Document length normalization. [default: 0.75]")
@click.pass_obj
def bm25(campaign_name: str, /, **choices: Any) -> None:
    """Rank by BM25."""
    _add(open_campaign(campaign_name), method="bm25", **choices)


@command.command()
@flags(word_flags, name_flags)
@click.option(
    "--queries",
    "path",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Lines of ID<TAB>QUERY, or a table with a header. They are saved with their topics.",
)
@read_flags
@click.pass_obj
def boolean(campaign_name: str, /, path: Path | None, options: ReadOptions, **choices: Any) -> None:
    """Retrieve the unranked set that each topic's Boolean query matches."""
    campaign = open_campaign(campaign_name)
    from campaigns.topics import queries_in_file
    from poolhouse_core.formats.files import InputFile

    queries = queries_in_file(campaign, InputFile.at(path), options) if path else None
    _add(campaign, method="boolean", queries=queries, **choices)


@command.command()
@flags(ranking_flags, weighting_flags)
@click.option(
    "--threshold",
    "thresholds",
    type=float,
    multiple=True,
    help="A threshold to try. May be repeated. [default: spread over the collection's weights]",
)
@click.option(
    "--plot",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write a chart to this .svg or .pdf file.",
)
@click.pass_obj
def sweep(
    campaign_name: str, /, thresholds: tuple[float, ...], plot: Path | None, **choices: Any
) -> None:
    """Score tf-idf at several thresholds and kinds of term, without adding a run."""
    if plot and (plot.suffix.lower() not in (".svg", ".pdf") or not plot.parent.is_dir()):
        raise Refusal(f"Cannot draw into {plot}. Name an .svg or .pdf in a folder that exists.")
    campaign = open_campaign(campaign_name)
    from evaluation.charts.render import render_chart
    from evaluation.diagnostics.sweep import make_sweep, sweep_chart, sweep_table
    from poolhouse_core.tables import csv_lines

    with progress_bar() as progress:
        result = make_sweep(
            campaign=campaign, settings=_given(choices), thresholds=thresholds, progress=progress
        )
    for note in result.notes:
        click.echo(f"Note: {note}", err=True)
    if sys.stdout.isatty():
        print_table(sweep_table(result))
    else:
        print_text(csv_lines(sweep_table(result)))
    if plot:
        chart = render_chart(sweep_chart(result.points, "trade-off"), plot.suffix.lower()[1:])
        with click.open_file(str(plot), "wb", lazy=True) as file:
            file.write(chart)


def _add(campaign: Any, *, name: str, team: str, queries: Any = None, **choices: Any) -> None:
    from pooling.retrieval.baselines import add_baseline

    arguments = {"settings": _given(choices), "queries": queries, "name": name, "team": team}
    run_action(add_baseline, campaign=campaign, **arguments)


def _given(choices: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in choices.items() if value is not None}
