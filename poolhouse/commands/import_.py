from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from poolhouse.ops.startup import open_campaign
from poolhouse.read_flags import read_flags
from poolhouse.terminal import run_action

PATH = click.Path(exists=True, path_type=Path)

map_flag = click.option(
    "--map-ids", "ids", flag_value="map", help="Accept the proposed mapping for mismatched ids."
)
keep_flag = click.option(
    "--keep-ids",
    "ids",
    flag_value="keep",
    help="Treat mismatched ids as different, without asking.",
)
replace_flag = click.option(
    "--replace", is_flag=True, help="Overwrite stored items with the same id."
)
split_flag = click.option(
    "--split",
    default="",
    metavar="NAME",
    help="Which qrels of a BEIR folder to read. [default: test]",
)
repeats_flag = click.option(
    "--repeats",
    type=click.Choice(["first", "last", "longest"]),
    help="Which document to keep when several have the same id.",
)
only_flag = click.option(
    "--only",
    type=click.Choice(["runs", "pool"]),
    help="Keep only the documents that the runs return or the pool holds, and judged ones.",
)


@click.group("import")
@click.argument("name")
@click.pass_context
def command(context: click.Context, name: str) -> None:
    """Add files to the campaign NAME. A PATH is a file, an archive or a folder."""
    context.obj = name


def importer(function: Callable[..., None]) -> click.Command:
    files = click.argument("files", metavar="PATH...", nargs=-1, required=True, type=PATH)
    return command.command()(files(read_flags(map_flag(keep_flag(click.pass_obj(function))))))


def _given(arguments: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in arguments.items() if value is not None}


def _import_part(name: str, what: str, arguments: dict[str, Any]) -> None:
    campaign = open_campaign(name)
    from poolhouse.importing.parts import import_part

    run_action(import_part, campaign=campaign, what=what, **_given(arguments))


@click.option("--seed", type=click.IntRange(0), help="For another sample. [default: 0]")
@click.option(
    "--by",
    type=click.Choice(["frequency", "top", "random"]),
    help="How to sample: in proportion to frequency (the default), the top N, or at random.",
)
@click.option("--sample", type=click.IntRange(1), metavar="N", help="Keep only N of the queries.")
@replace_flag
@importer
def topics(name: str, **arguments: Any) -> None:
    """Topics: TREC SGML, XML, TSV, JSON Lines, a query log and more."""
    _import_part(name, "topics", arguments)


@only_flag
@repeats_flag
@replace_flag
@importer
def documents(name: str, **arguments: Any) -> None:
    """Documents: TSV, JSON Lines, TREC SGML and more."""
    _import_part(name, "documents", arguments)


@click.option(
    "--replace", is_flag=True, help="Update runs of the same name. The earlier ones are withdrawn."
)
@click.option("--team", default="", metavar="NAME", help="The team of runs that no table lists.")
@click.option("--teams", multiple=True, type=PATH, help="A table of file or run, and team.")
@importer
def runs(name: str, **arguments: Any) -> None:
    """Runs. A file with errors is left out, and the others are stored."""
    _import_part(name, "runs", arguments)


@split_flag
@click.option("--model", default="", metavar="NAME", help="The model that made these labels.")
@click.option("--assessor", default="", metavar="WHO", help="The person who judged these.")
@importer
def qrels(name: str, **arguments: Any) -> None:
    """Existing judgments."""
    _import_part(name, "qrels", arguments)


@split_flag
@only_flag
@repeats_flag
@replace_flag
@importer
def collection(name: str, **arguments: Any) -> None:
    """A BEIR folder, or any folder or archive of topics, documents, qrels and runs.

    The files are recognised by their names. --encoding applies to all of them, and the other
    reading options to the qrels.
    """
    campaign = open_campaign(name)
    from poolhouse.importing.collection import import_collection

    run_action(import_collection, campaign=campaign, **_given(arguments))


command.add_command(collection, "beir")


@command.command()
@click.argument("files", metavar="PATH...", nargs=-1, required=True, type=PATH)
@click.pass_obj
def pictures(name: str, files: tuple[Path, ...]) -> None:
    """JPEG, PNG, GIF or WebP files, which a field of the documents names."""
    campaign = open_campaign(name)
    from campaigns.documents.pictures import import_pictures

    run_action(import_pictures, campaign=campaign, files=files)


@command.command("ir-datasets")
@click.argument("dataset_id", metavar="ID")
@click.option("--documents/--no-documents", default=True, help="Whether to fetch the corpus.")
@only_flag
@repeats_flag
@replace_flag
@map_flag
@keep_flag
@click.pass_obj
def ir_datasets(name: str, /, **arguments: Any) -> None:
    """A standard collection's topics, qrels and documents, which ir_datasets downloads."""
    campaign = open_campaign(name)
    from poolhouse.importing.ir_datasets import import_dataset

    run_action(import_dataset, campaign=campaign, **_given(arguments))
