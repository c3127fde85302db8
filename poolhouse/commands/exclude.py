import click

from poolhouse.ops.startup import open_campaign


@click.command("exclude")
@click.argument("name")
@click.argument("topic")
@click.option("--reason", default="", help="Shown with the scores.")
@click.option("--undo", is_flag=True, help="Count the topic again.")
def command(name: str, topic: str, reason: str, undo: bool) -> None:
    """Leave a topic out of the qrels, the scores and the queue. Its judgments stay."""
    campaign = open_campaign(name)
    from evaluation.leaderboard.topics import exclude_topic, restore_topic

    if undo:
        restore_topic(campaign=campaign, key=topic)
    else:
        exclude_topic(campaign=campaign, key=topic, reason=reason)
    click.echo(f"Topic {topic} {'counts again' if undo else 'is left out'}.")
