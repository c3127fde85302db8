"""What commands print. Results go to standard output, and progress and notes to standard error."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import click

from poolhouse_core.report import Progress, Report, unwatched
from poolhouse_core.tables import aligned_lines, printable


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
    """As bytes, so that neither the locale nor Windows's line ends change the output."""
    output = sys.stdout.buffer
    output.writelines(chunk.encode(errors="surrogateescape") for chunk in chunks)
    output.flush()


def print_table(rows: Sequence[Sequence[object]], labels: int = 1) -> None:
    """The first row holds the headings. The first `labels` columns are text, the others figures."""
    if not sys.stdout.isatty():
        print_text(aligned_lines(rows, labels))
        return
    from rich.align import Align
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    # Text is not read as markup. Align, unlike `justify`, keeps a space that stands for a star.
    headings, *body = (
        [
            Align(Text(printable(cell)), "left" if at < labels else "right")
            for at, cell in enumerate(row)
        ]
        for row in rows
    )
    table = Table(box=None, pad_edge=False)
    for heading in headings:
        table.add_column(heading)
    for cells in body:
        table.add_row(*cells)
    # At the terminal's real size, rich would cut or wrap cells to make the table fit.
    Console(width=1_000_000, height=1_000_000).print(table)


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
