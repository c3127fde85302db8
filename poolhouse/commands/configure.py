from typing import Any

import click

from poolhouse.ops.startup import open_campaign
from poolhouse_core.refusal import Refusal


@click.command("configure")
@click.argument("campaign_name", metavar="NAME")
@click.option("--rename", "name", metavar="NAME", help="A new name for the campaign.")
@click.option("--guidelines", metavar="TEXT", help="What assessors should know.")
@click.option(
    "--grade",
    "grades",
    multiple=True,
    metavar="N=NAME[:DEFINITION]",
    help="A grade of the scale. Repeat it for each grade.",
)
@click.option(
    "--regrade", default="", metavar="OLD=NEW,...", help="With --grade: what earlier grades become."
)
@click.option("--language", metavar="NAME", help="The documents' language, such as swedish.")
@click.option("--threshold", type=click.IntRange(1, 2**30), help="The lowest relevant grade.")
@click.option(
    "--collection-size",
    type=click.IntRange(1, 2**53),
    help="The number of documents in the collection.",
)
@click.option("-m", "--measure", "measures", multiple=True, help="A column of the leaderboard.")
def command(
    campaign_name: str,
    grades: tuple[str, ...],
    regrade: str,
    threshold: int | None,
    measures: tuple[str, ...],
    **details: Any,
) -> None:
    """Change a campaign's settings, and show them."""
    campaign = open_campaign(campaign_name)
    from assessments.judgments.rescale import change_scale, effect_since, relevant_count
    from campaigns.lifecycle import configure_campaign
    from campaigns.scale import ScaleStep, set_threshold
    from campaigns.storage.database import writing
    from evaluation.leaderboard.measures import choose_measures, leaderboard_measures

    if details["language"] is not None:
        from campaigns.language.analyzer import Analyzer

        details["language"] = Analyzer(details["language"].lower()).language
    with writing(campaign):
        configure_campaign(campaign=campaign, **{k: v for k, v in details.items() if v is not None})
        summary, relevant = "", relevant_count(campaign)
        if grades:
            summary = change_scale(
                campaign=campaign,
                steps=[ScaleStep(*_parse_grade(grade)) for grade in grades],
                threshold=threshold or campaign.threshold,
                regrade=_parse_regrade(regrade),
            ).summary
        elif regrade:
            raise Refusal("--regrade goes with a new scale. Give each of its grades with --grade.")
        elif threshold:
            set_threshold(campaign=campaign, threshold=threshold)
            summary = effect_since(campaign, relevant)
        if measures:
            choose_measures(campaign=campaign, names=measures)
    if summary:
        click.echo(summary, err=True)
    click.echo(f"Name: {campaign.name}")
    click.echo(f"Scale: {', '.join(f'{g.value}={g.name}' for g in campaign.grades.all())}")
    click.echo(f"Relevant from grade: {campaign.threshold}")
    click.echo(f"Language: {campaign.language}")
    click.echo(f"Collection size: {campaign.collection_size or 'not set'}")
    click.echo(f"Measures: {' '.join(m.name for m in leaderboard_measures(campaign, None))}")


def _parse_grade(text: str) -> tuple[int, str, str]:
    number, _, rest = text.partition("=")
    name, _, definition = rest.partition(":")
    try:
        return int(number), name.strip(), definition.strip()
    except ValueError:
        raise Refusal(f"{text!r} is not a grade. Write it as in '2=Highly relevant'.") from None


def _parse_regrade(text: str) -> dict[int, int]:
    try:
        moves = (part.split("=") for part in text.split(",") if part.strip())
        return {int(old): int(new) for old, new in moves}
    except ValueError:
        raise Refusal(f"{text!r} is not a list of grades. Write it as in 1=2,2=3.") from None
