import click

from poolhouse.ops.startup import open_database


@click.command("create")
@click.argument("name")
@click.option("--guidelines", default="", metavar="TEXT", help="What assessors should know.")
def command(name: str, guidelines: str) -> None:
    """Create a campaign. `configure` sets its scale."""
    open_database()
    from campaigns.lifecycle import create_campaign

    click.echo(f"Created {create_campaign(name=name, guidelines=guidelines).name}.")
