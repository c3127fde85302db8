from typing import Any

import click

from poolhouse.ops.startup import open_campaign


@click.command("run")
@click.argument("campaign_name", metavar="NAME")
@click.argument("run_name", metavar="RUN")
@click.option("--rename", "name", metavar="NAME")
@click.option("--team", metavar="NAME")
@click.option("--priority", type=click.IntRange(1, 999), help="1 is pooled first in its team.")
@click.option(
    "--withdraw/--restore", "withdrawn", default=None, help="Either way, every judgment is kept."
)
def command(campaign_name: str, run_name: str, **changes: Any) -> None:
    """Rename, withdraw or restore a run, and show its report."""
    campaign = open_campaign(campaign_name)
    from pooling.runs.editing import find_run, update_run

    run = find_run(campaign, run_name)
    update_run(run=run, **{field: value for field, value in changes.items() if value is not None})
    state = ", withdrawn" if run.withdrawn else ""
    click.echo(f"{run.name}: {run.line_count:,} lines, team {run.team or 'not set'}{state}")
    for note in run.notes:
        click.echo(f"  {note}")
