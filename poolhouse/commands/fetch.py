from pathlib import Path
from typing import Any

import click

from poolhouse.ops.startup import open_campaign
from poolhouse.terminal import print_table, run_action
from poolhouse_core.refusal import Refusal


@click.command("fetch", short_help="Add a run, and its documents, from a search engine.")
@click.argument("campaign_name", metavar="NAME")
@click.argument("name", metavar="RUN")
@click.option("--connection", metavar="CONNECTION", help="As `poolhouse connect` lists it.")
@click.option(
    "--request",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A file of JSON, or of URL parameters, with {{query}} in it.",
)
@click.option(
    "--depth", type=click.IntRange(1), metavar="K", help="[default: the request's, or 100]"
)
@click.option("--hits", metavar="PATH", help="JMESPath to the list of hits in a reply.")
@click.option("--id", metavar="PATH", help="JMESPath to the id in a hit.")
@click.option("--fields", metavar="PATH", help="JMESPath to the fields in a hit.")
@click.option("--try", "topic", metavar="TOPIC", help="Show this topic's hits, and store nothing.")
def command(campaign_name: str, topic: str | None, request: Path | None, **given: Any) -> None:
    """Search for each topic's title, and add the results as the run RUN.

    Fetching RUN again adds RUN-2, RUN-3 and so on. Options that are left out stay as they were.
    """
    campaign = open_campaign(campaign_name)
    from poolhouse_core.formats.files import InputFile
    from pooling.retrieval.fetching import completed_arguments, fetch_run, try_request

    text = InputFile.at(request).text() if request else ""
    arguments = completed_arguments(campaign, request=text, **given)
    if topic is None:
        run_action(fetch_run, campaign=campaign, **arguments)
        return
    if not (
        found := campaign.topics.filter(key=topic).first()
        or campaign.topics.filter(title=topic).first()
    ):
        raise Refusal(f"There is no topic {topic}. Give a topic's id or its title.")
    del arguments["name"]
    hits = try_request(topic=found, **arguments)
    rows = ([each.id, (each.title or each.text)[:70], ", ".join(each.fields)] for each in hits)
    print_table([["id", "title", "other fields"], *rows], labels=3)
