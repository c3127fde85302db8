import click

from poolhouse.commands.invite import address_flag
from poolhouse.ops.startup import open_campaign


@click.command("publish")
@click.argument("name")
@click.option("--release", help="A release's name, or live. [default: the last choice]")
@click.option("--qrels", is_flag=True, help="Publish the qrels too.")
@click.option("--rankings", is_flag=True, help="Publish the ranked lists too.")
@click.option("--text", is_flag=True, help="Publish the documents' text too.")
@click.option(
    "--anonymous/--named", default=None, help="Show teams and runs by number, or by name."
)
@click.option("--undo", is_flag=True, help="Make everything private again.")
@address_flag
def command(name: str, release: str | None, undo: bool, url: str, **choices: bool) -> None:
    """Make a campaign's leaderboard public."""
    campaign = open_campaign(name)
    from evaluation.releases.publishing import publish
    from evaluation.releases.store import find_release, published_release

    shown = published_release(campaign) if release is None else find_release(campaign, release)
    publish(campaign=campaign, scores=not undo, release=shown, **choices)
    what = f"Release {shown} is" if shown else "The live scores are"
    link = url.rstrip("/") + campaign.get_absolute_url()
    click.echo("Everything is private." if undo else f"{what} public at {link}")
