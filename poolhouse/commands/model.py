import click

from poolhouse.ops.startup import open_campaign


@click.command("model")
@click.argument("name")
@click.argument("model")
@click.argument("choice", type=click.Choice(["in", "out"]))
def command(name: str, model: str, choice: str) -> None:
    """Let a model's labels fill gaps in the official qrels, or take them out again."""
    campaign = open_campaign(name)
    from assessments.judgments.manage_sources import opt_model

    click.echo(opt_model(campaign=campaign, name=model, opted_in=choice == "in").summary, err=True)
