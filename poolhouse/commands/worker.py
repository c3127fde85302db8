import os

import click

from poolhouse.ops.startup import open_database


@click.command("worker")
def command() -> None:
    """Run one more background worker. `serve` has one of its own."""
    os.environ["POOLHOUSE_BACKGROUND"] = "1"
    open_database(wait=True)
    from poolhouse.ops.worker import work

    work()
