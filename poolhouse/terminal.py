"""Running an action from the command line. Progress and notes go to standard error."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import click

from poolhouse_core.report import Progress, Report, unwatched


def run_action(action: Callable[..., Report], **arguments: Any) -> None:
    with progress_bar() as progress:
        report = action(progress=progress, **arguments)
    print_report(report)


def print_report(report: Report) -> None:
    for outcome in report.outcomes:
        if outcome.errors:
            click.secho(f"{outcome.subject}: not stored", err=True, fg="red")
        else:
            click.echo(f"{outcome.subject}: {outcome.result}", err=True)
        for line in outcome.errors + outcome.notes:
            click.echo(f"  {line}", err=True)
    for note in report.notes:
        click.echo(f"Note: {note}", err=True)
    click.echo(report.summary)
    if report.refused:
        raise SystemExit(1)


def print_text(chunks: Iterable[str]) -> None:
    """As UTF-8 with plain line ends, whatever the platform's habit."""
    output = sys.stdout.buffer
    output.writelines(chunk.encode() for chunk in chunks)
    output.flush()


@contextmanager
def progress_bar() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield unwatched
        return
    from rich import progress as bars
    from rich.console import Console

    columns = bars.BarColumn(), bars.TextColumn("{task.description}", markup=False)
    with bars.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Starting", total=None)

        def progress(step: str, share_done: float | None = None) -> None:
            total = None if share_done is None else 1
            bar.update(task, description=step, completed=share_done, total=total)

        yield progress
