import click

from poolhouse.ops.startup import open_campaign
from poolhouse.terminal import run_action


@click.command("queue")
@click.argument("name")
@click.argument("runs", metavar="RUN...", nargs=-1, required=True)
@click.option("--depth", type=int, default=10, show_default=True)
def command(name: str, runs: tuple[str, ...], depth: int) -> None:
    """Send the unjudged top documents of these runs to the assessors."""
    campaign = open_campaign(name)
    from evaluation.scores.queue_unjudged import queue_unjudged
    from pooling.runs.editing import find_run

    run_ids = [find_run(campaign, run).pk for run in runs]
    run_action(queue_unjudged, campaign=campaign, run_ids=run_ids, depth=depth)
