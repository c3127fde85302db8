import click

from poolhouse.ops.startup import open_campaign


@click.command("delete")
@click.argument("name")
@click.option("--confirm", metavar="NAME", help="The name again; without it you are asked.")
def command(name: str, confirm: str | None) -> None:
    """Delete a campaign, with all its runs and judgments."""
    campaign = open_campaign(name)
    from campaigns.lifecycle import delete_campaign

    if confirm is None:
        confirm = click.prompt(f"This cannot be undone. Type {campaign.name} to confirm", err=True)
    delete_campaign(campaign=campaign, confirmation=confirm)
    click.echo(f"Deleted {campaign.name}.")
