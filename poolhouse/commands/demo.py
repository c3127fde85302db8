import os
import tempfile

import click

from poolhouse.ops.startup import open_database


@click.command("demo")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
def command(port: int) -> None:
    """Serve a ready-made campaign from a temporary folder."""
    with tempfile.TemporaryDirectory(prefix="poolhouse-demo-", ignore_cleanup_errors=True) as data:
        # The demo must not use a real installation's settings or database.
        for name in list(os.environ):
            if name.startswith("POOLHOUSE_") or name == "DATABASE_URL":
                del os.environ[name]
        os.environ.update(POOLHOUSE_DATA=data, POOLHOUSE_DEMO="1", POOLHOUSE_BACKGROUND="1")
        open_database()
        from poolhouse.demo.build import build_demo
        from poolhouse.ops.server import serve

        build_demo()
        serve(
            host="127.0.0.1",
            port=port,
            announce=lambda address: click.echo(f"The demo is at {address}/ (Ctrl-C stops it)"),
        )
