import click

from poolhouse.ops.startup import open_campaign
from poolhouse.terminal import run_action


@click.command("discount")
@click.argument("name")
@click.argument("assessor")
@click.option("--undo", is_flag=True, help="Count the assessor's grades again.")
def command(name: str, assessor: str, undo: bool) -> None:
    """Stop counting an assessor's grades, and queue their pairs for others."""
    campaign = open_campaign(name)
    from assessments.judgments.manage_sources import discount_person

    run_action(discount_person, campaign=campaign, name=assessor, discounted=not undo)
