"""The `poolhouse` program. Commands load on demand, so `eval` never imports Django."""

import importlib
import pkgutil
from difflib import get_close_matches
from typing import Any

import click

from campaigns.storage.errors import FULL_DISK, is_full_disk
from poolhouse import commands
from poolhouse.ops.startup import tune_memory
from poolhouse_core.refusal import Refusal


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        # A trailing underscore keeps a module from being named like a keyword: import_.
        return sorted(module.name.rstrip("_") for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for module in pkgutil.iter_modules(commands.__path__):
            if module.name.rstrip("_") == cmd_name:
                command: click.Command = importlib.import_module(
                    f"{commands.__name__}.{module.name}"
                ).command
                # Click would truncate a long summary instead of wrapping it.
                command.short_help = command.short_help or (command.help or "").split("\n\n")[0]
                return command
        return None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        # Click suggests only commands that are loaded.
        names = self.list_commands(ctx)
        near = [] if args[0] in names else get_close_matches(args[0], names, 1)
        if near and not ctx.resilient_parsing:
            ctx.fail(f"No such command {args[0]!r}. Did you mean {near[0]!r}?")
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        tune_memory()
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise click.ClickException(str(refusal)) from refusal
        except Exception as error:
            if is_full_disk(error):
                raise click.ClickException(FULL_DISK) from error
            raise


@click.group("poolhouse", cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="poolhouse")
def main() -> None:
    """Pool runs, judge documents and score search systems."""
