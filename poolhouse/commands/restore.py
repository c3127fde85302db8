from pathlib import Path

import click

from poolhouse.ops.startup import open_database
from poolhouse.terminal import run_action


@click.command("restore")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def command(file: Path) -> None:
    """Fill an empty installation, on SQLite or PostgreSQL, from a backup."""
    open_database()
    from poolhouse.ops.backup import restore_backup

    run_action(restore_backup, path=file)
