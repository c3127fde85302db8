import click

from poolhouse.ops.startup import open_campaign

address_flag = click.option(
    "--url",
    default="http://127.0.0.1:8000",
    envvar="POOLHOUSE_URL",
    show_default=True,
    help="The server's address, for the link. POOLHOUSE_URL sets it too.",
)


@click.command("invite")
@click.argument("name")
@click.option(
    "--role", type=click.Choice(["assessor", "organizer", "participant"]), default="assessor"
)
@click.option("--team", default="", metavar="NAME", help="A participant's team.")
@click.option(
    "--label", default="", metavar="WHO", help="Who the link is for. Only organizers see this."
)
@address_flag
def command(name: str, url: str, **invitation: str) -> None:
    """Print a link with which one person joins a campaign."""
    campaign = open_campaign(name)
    from campaigns.people.invitations import invite

    click.echo(url.rstrip("/") + invite(campaign=campaign, issuer=None, **invitation))
