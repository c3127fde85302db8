import sys
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from poolhouse.ops.startup import open_campaign
from poolhouse.terminal import print_table, print_text, run_action
from poolhouse_core.refusal import Refusal
from poolhouse_core.tables import csv_lines

if TYPE_CHECKING:
    from campaigns.models import Campaign
    from pooling.pools.selection import PoolSpec

HEADINGS = ("depth", "pairs", "pairs per topic", "judgments to make", "hours")
CSV_COLUMNS = ("depth", "pairs", "pairs_a_topic", "judgments_to_make", "hours")


@click.command("pool")
@click.argument("name")
@click.option(
    "--depth",
    type=int,
    metavar="K",
    help="Pool each run's top K; with a budget, the maximum depth.",
)
@click.option(
    "--budget", type=float, metavar="N", help="The budget in judgments per topic, on average."
)
@click.option("--judgments", type=int, metavar="N", help="The budget in total judgments.")
@click.option("--hours", type=float, metavar="H", help="The budget in hours of judging.")
@click.option("--per-topic", is_flag=True, help="Fit a depth to each topic's share of the budget.")
@click.option(
    "--strategy",
    default="depth",
    metavar="S",
    help="depth (the default), rbp, move-to-front, maxmean or decisive.",
)
@click.option("--warm-up", type=int, metavar="DEPTH", help="First judge every run to this depth.")
@click.option(
    "--runs-per-team", type=int, metavar="N", help="Pool each team's N runs of highest priority."
)
@click.option("--preview", is_flag=True, help="Print the size and the hours, and change nothing.")
def command(
    *,
    name: str,
    budget: float | None,
    judgments: int | None,
    hours: float | None,
    preview: bool,
    **choices: Any,
) -> None:
    """Build or deepen a campaign's pool. Every judgment is kept."""
    campaign = open_campaign(name)
    from assessments.planning.cost import EACH_TOPIC, HOURS, IN_ALL, spec_for
    from assessments.planning.pool import make_pool

    amounts = {EACH_TOPIC: budget, IN_ALL: judgments, HOURS: hours}
    given = [{"unit": unit, "amount": each} for unit, each in amounts.items() if each is not None]
    if len(given) > 1:
        raise Refusal("Give one budget: --budget, --judgments or --hours.")
    usual_depths = preview and not given and choices["depth"] is None
    choices.update(*given, depth=1 if usual_depths else choices["depth"])
    spec = spec_for(campaign, **choices)
    if preview:
        _preview(campaign, spec, usual_depths)
    else:
        run_action(make_pool, campaign=campaign, **asdict(spec))


def _preview(campaign: "Campaign", spec: "PoolSpec", usual_depths: bool) -> None:
    from assessments.planning.cost import pace_of
    from assessments.planning.pool import preview, preview_depths

    previews = preview_depths(campaign, spec) if usual_depths else preview(campaign, [spec])
    rows = [(p.depth, p.pairs, p.a_topic, p.to_make, f"{p.hours:.1f}") for p in previews]
    if sys.stdout.isatty():
        print_table([HEADINGS, *rows], labels=0)
    else:
        print_text(csv_lines([CSV_COLUMNS, *rows]))
    if spec.budget:
        click.echo(f"Note: {previews[0].description}.", err=True)
    if (last := previews[-1]).without_text:
        click.echo(
            f"Note: At depth {last.depth:,}, {last.without_text:,} pairs have no text. They are "
            "not counted as judgments to make until it is imported.",
            err=True,
        )
    click.echo(f"Note: {pace_of(campaign)}", err=True)
