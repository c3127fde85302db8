import os
from typing import Any

import click

from poolhouse.ops.startup import open_database
from poolhouse.terminal import print_table
from poolhouse_core.refusal import Refusal


@click.command("connect", short_help="Add a search engine or a language model, or list them.")
@click.argument("name", metavar="[CONNECTION]", required=False)
@click.option(
    "--kind",
    help="opensearch, elasticsearch, solr, vespa, meilisearch, typesense, algolia, json or chat.",
)
@click.option(
    "--url", help="The address to search (.../products/_search), or a chat base (.../v1)."
)
@click.option("--key-from", metavar="VARIABLE", help="The environment variable that holds the key.")
@click.option(
    "--header",
    "headers",
    multiple=True,
    metavar="'NAME: VALUE'",
    help="Another header. {key} in it stands for the key, which then goes nowhere else.",
)
@click.option("--at-once", "calls_at_once", type=int, help="Calls at a time. [default: 16]")
@click.option("--per-second", "calls_per_second", type=float, help="Calls a second. [default: 200]")
@click.option("--remove", is_flag=True, help="Forget the connection and its key.")
def command(name: str | None, key_from: str | None, remove: bool, **given: Any) -> None:
    """Add a connection, or replace the one of this name. Every organizer can then use it.

    With no arguments, list the connections.
    """
    open_database()
    from campaigns.connections.managing import remove_connection, save_connection
    from campaigns.models import Connection

    if not name:
        rows = ([each.name, each.kind, each.address] for each in Connection.objects.all())
        print_table([["name", "kind", "address"], *rows], labels=3)
    elif remove:
        remove_connection(name)
        click.echo(f"Removed {name}.")
    elif not (given["kind"] and given["url"]):
        raise Refusal("Give the connection's --kind and --url.")
    elif key_from and not os.environ.get(key_from):
        # It is not quoted, in case it is the key itself.
        raise Refusal("The variable that --key-from names is not set. Give its name, without $.")
    else:
        connection = save_connection(name=name, key=os.environ.get(key_from or "", ""), **given)
        click.echo(f"Saved {connection}, at {connection.address}.")
