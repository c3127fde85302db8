import os

import click

from poolhouse.ops.startup import open_database

LOOPBACK = {"127.0.0.1", "localhost", "::1"}


@click.command("serve")
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 serves the network.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option(
    "--processes",
    type=click.IntRange(1, 64),
    default=1,
    show_default=True,
    help="How many processes answer requests. Each uses one core, and its own memory.",
)
def command(host: str, port: int, processes: int) -> None:
    """Serve the web app."""
    os.environ["POOLHOUSE_BACKGROUND"] = "1"
    if host not in LOOPBACK and not os.environ.get("POOLHOUSE_URL"):
        # The server cannot know the host names by which other machines reach it.
        os.environ.setdefault("POOLHOUSE_HOSTS", "*")
    open_database(wait=True)
    from django.conf import settings

    from campaigns.people.invitations import invite_first_organizer
    from poolhouse.ops.installation import place_of
    from poolhouse.ops.server import serve

    def announce(address: str) -> None:
        place = place_of(settings.DATABASES["default"])
        click.echo(f"Poolhouse is at {address}/ with its data in {place}")
        if path := invite_first_organizer():
            click.echo(f"Sign up as the first organizer (the link works once): {address}{path}")

    serve(host=host, port=port, announce=announce, processes=processes)
