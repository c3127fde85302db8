from pathlib import Path

import click

from poolhouse.ops.startup import open_database
from poolhouse.terminal import run_action


@click.command("backup")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def command(file: Path) -> None:
    """Back up all data to one new file. Judging can continue meanwhile."""
    open_database()
    from poolhouse.ops.backup import take_backup

    run_action(take_backup, path=file)
