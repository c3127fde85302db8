import click

from poolhouse.ops.startup import open_database


@click.command("manage", context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def command(arguments: tuple[str, ...]) -> None:
    """Run one of Django's own commands, such as `check --deploy`."""
    open_database()
    from django.core.management import execute_from_command_line

    execute_from_command_line(["poolhouse manage", *arguments])
