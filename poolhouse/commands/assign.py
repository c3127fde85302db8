import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from poolhouse.ops.startup import open_campaign

if TYPE_CHECKING:
    from campaigns.models import Campaign

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command("assign")
@click.argument("name")
@click.argument("topics", nargs=-1)
@click.option("--to", metavar="WHO", help="The assessor who gets TOPICS, or those of --hand-over.")
@click.option("--split", is_flag=True, help="Divide the unfinished topics by workload.")
@click.option("--among", metavar="WHO", multiple=True, help="For --split. [default: the assessors]")
@click.option("--hand-over", "leaver", metavar="WHO", help="Reassign this person's topics.")
@click.option("--clear", is_flag=True, help="Let everyone judge every topic.")
@click.option("--overlap", type=int, help="Assessors per pair.")
@click.option(
    "--second-opinion",
    "second_opinion_percent",
    type=int,
    metavar="PERCENT",
    help="The share of pairs that a second assessor judges.",
)
@click.option(
    "--without-text/--with-text",
    "queue_without_text",
    default=None,
    help="Whether to queue documents that have no text.",
)
@click.option(
    "--copies-once/--copies-apart",
    "judge_copies_once",
    default=None,
    help="Whether documents with identical text share one judgment.",
)
@click.option("--training", type=FILE, help="Add these qrels to the training round.")
@click.option("--checks", type=FILE, help="Add these qrels as hidden check items.")
def command(
    name: str,
    topics: tuple[str, ...],
    to: str | None,
    split: bool,
    among: tuple[str, ...],
    leaver: str | None,
    clear: bool,
    training: Path | None,
    checks: Path | None,
    **plan: int | bool | None,
) -> None:
    """Set the overlap and assign topics, then list each topic's progress as CSV."""
    if sum(map(bool, (topics, split, leaver, clear))) > 1:
        raise click.UsageError("Choose one of TOPICS, --split, --hand-over and --clear.")
    if bool(topics) != bool(to) and not leaver:
        raise click.UsageError("TOPICS and --to go together: poolhouse assign NAME 1 2 --to WHO")
    if among and not split:
        raise click.UsageError("--among goes with --split.")
    campaign = open_campaign(name)
    from assessments.queue import assignments
    from assessments.queue.plan import set_plan
    from assessments.queue.set_pairs import CHECK, TRAINING, import_set_pairs
    from campaigns.storage.database import writing
    from poolhouse_core.formats.files import InputFile
    from poolhouse_core.report import some_of

    with writing(campaign):
        set_plan(campaign=campaign, **{key: each for key, each in plan.items() if each is not None})
        taker = assignments.find_judges(campaign, [to])[0] if to else None
        if leaver:
            [user] = assignments.find_judges(campaign, [leaver])
            assignments.hand_over(campaign=campaign, leaver=user, taker=taker)
        elif taker:
            assignments.assign(campaign=campaign, user=taker, topic_keys=topics)
        elif split:
            people = assignments.find_judges(campaign, among)
            assignments.split_by_workload(campaign=campaign, people=people)
        elif clear:
            assignments.clear_assignments(campaign=campaign)
        for purpose, path in ((TRAINING, training), (CHECK, checks)):
            if path:
                file = InputFile.at(path, path.name)
                import_set_pairs(campaign=campaign, purpose=purpose, file=file)
    if understaffed := assignments.understaffed(campaign):
        click.echo(f"Too few people to finish these topics: {some_of(understaffed)}.", err=True)
    _list_topics(campaign)


def _list_topics(campaign: "Campaign") -> None:
    from assessments.queue.dashboard import topic_rows
    from poolhouse_core.tables import csv_lines

    header = ["topic", "assessors", "pooled", "judged", "left", "held_back", "relevant", "flag"]
    rows = (
        (
            *(row.topic.key, " ".join(row.assessors)),
            *(row.summary.pooled, row.summary.judged, row.summary.left, row.summary.held_back),
            *(row.relevant, row.flag),
        )
        for row in topic_rows(campaign, None)
    )
    sys.stdout.writelines(csv_lines([header, *rows]))
