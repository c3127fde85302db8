import sys
from typing import Any

import click

from poolhouse.ops.startup import open_campaign
from poolhouse_core.refusal import Refusal


@click.command("export")
@click.argument("name")
@click.argument("what")
@click.option("-m", "--measure", "measures", multiple=True, help="A column of the leaderboard.")
@click.option(
    "--format",
    default="",
    help="csv or json for a table. The leaderboard also has markdown, latex and latex-table, the "
    "qrels quepid and workbench, and the pool jsonl, with its text.",
)
@click.option("--release", default="", help="Read scores and qrels at this release, not live.")
@click.option("--details", is_flag=True, help="Add ranks, intervals, ties and judged shares.")
@click.option("--team", multiple=True, help="Only this team's runs.")
@click.option(
    "--type",
    "kind",
    type=click.Choice(["automatic", "manual", "baseline"]),
    help="Only runs of this type.",
)
@click.option("--pooled/--not-pooled", default=None, help="Only runs in the pool, or outside it.")
@click.option("--topics", default="", metavar="IDS", help="Only these topics, as in 401-410,415.")
@click.option("--segment", default="", metavar="COLUMN=VALUE", help="Only this segment's topics.")
@click.option("--weighted", is_flag=True, help="Count each topic by its weight.")
@click.option("--best-per-team", is_flag=True, help="Only each team's best run.")
def command(
    name: str,
    what: str,
    measures: tuple[str, ...],
    format: str,
    release: str,
    details: bool,
    kind: str | None,
    **filters: Any,
) -> None:
    """Print part of a campaign.

    WHAT is topics, pool, missing-text, qrels, judgments, labels, agreement, leaderboard,
    topic-scores, releases, or collection (a zip file). A sampled campaign has sampled-qrels,
    estimates and recall too.
    """
    campaign = open_campaign(name)
    from evaluation.leaderboard.filters import Filters
    from evaluation.reports.estimates import bias_warning
    from evaluation.scores.context import as_organizer
    from evaluation.scores.winners import winner_note
    from poolhouse.exports import EXPORTS, ExportOptions, export

    if what == "collection" and sys.stdout.isatty():
        raise Refusal("The collection is a zip file. Redirect it: > collection.zip")
    only = Filters(kind=kind or "", **filters)
    options = ExportOptions(
        format=format, release=release, measures=measures, filters=only, details=details
    )
    chunks, _, scoring = export(as_organizer(campaign), what, options)
    sys.stdout.buffer.writelines(c if isinstance(c, bytes) else c.encode() for c in chunks)
    sys.stdout.buffer.flush()
    if "release" in EXPORTS[what].takes:
        scoring = scoring.over(only)
        winner = winner_note(scoring, scoring.measures[0]) if what == "leaderboard" else []
        for caveat in filter(None, [*scoring.caveats, *winner, bias_warning(scoring)]):
            click.echo(f"Note: {caveat}", err=True)
