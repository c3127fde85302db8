from typing import TYPE_CHECKING, Any

import click

from poolhouse.ops.startup import open_campaign
from poolhouse.terminal import print_text, run_action
from poolhouse_core.tables import csv_lines

if TYPE_CHECKING:
    from campaigns.models import Campaign


@click.command("sample", short_help="Pool a stratified random sample.")
@click.argument("name")
@click.option(
    "--strata",
    metavar="RANK:RATE,...",
    help="Each stratum's last rank and its rate, as in 10:100%,100:20%. The last is the depth.",
)
@click.option("--seed", type=int, metavar="N", help="The same seed draws the same sample.")
@click.option(
    "--runs-per-team",
    type=int,
    metavar="N",
    help="Pool each team's N runs of highest priority; 0 for all.",
)
@click.option(
    "--earlier-grades/--no-earlier-grades",
    "uses_earlier_grades",
    default=None,
    help="Count pairs graded before the draw in full (the default), or draw them like any other.",
)
@click.option("--preview", is_flag=True, help="Print each stratum's cost, and change nothing.")
def command(*, name: str, preview: bool, **choices: Any) -> None:
    """Replace the pool with a stratified random sample of a deep pool. Every judgment is kept.

    An option that you leave out keeps its value from the last draw.
    """
    campaign = open_campaign(name)
    from assessments.planning.sample import current_choices, take_sample

    chosen = current_choices(campaign) | {k: v for k, v in choices.items() if v is not None}
    chosen["runs_per_team"] = chosen["runs_per_team"] or None
    if preview:
        _preview(campaign, **chosen)
    else:
        run_action(take_sample, campaign=campaign, **chosen)


def _preview(campaign: "Campaign", uses_earlier_grades: bool, **design: Any) -> None:
    from assessments.planning.sample import plan_notes, plan_sample
    from pooling.sampling.design import Design

    plan = plan_sample(campaign, Design.of(**design), uses_earlier_grades)
    rows = [(c.ranks, c.percent, c.pairs, c.drawn, c.to_make, f"{c.hours:.1f}") for c in plan.costs]
    heading = "best_rank", "percent", "pairs", "drawn", "judgments_to_make", "hours"
    print_text(csv_lines([heading, *rows]))
    for note in *plan_notes(plan), plan.pace:
        click.echo(f"Note: {note}", err=True)
