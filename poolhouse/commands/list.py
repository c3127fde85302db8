import click

from poolhouse.ops.startup import open_database


@click.command("list")
def command() -> None:
    """List the campaigns."""
    open_database()
    from campaigns.models import Campaign

    for campaign in Campaign.objects.all():
        click.echo(campaign.name)
