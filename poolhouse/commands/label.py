from pathlib import Path
from typing import Any

import click

from poolhouse.ops.startup import open_campaign
from poolhouse.terminal import print_table, run_action
from poolhouse_core.refusal import Refusal


@click.command("label", short_help="Have a language model label the pooled pairs.")
@click.argument("name")
@click.option("--connection", metavar="CONNECTION", help="As `poolhouse connect` lists it.")
@click.option("--model", required=True, help="The model's name, which its labels get as a source.")
@click.option("--limit", type=click.IntRange(1), metavar="N", help="Ask about at most N pairs.")
@click.option("--depth", type=click.IntRange(1), metavar="K", help="Also each run's top K.")
@click.option(
    "--prompt",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A file of instructions, which may hold {{scale}} and {{guidelines}}.",
)
@click.option("--characters", type=int, metavar="N", help="Of each document. [default: 5000]")
@click.option(
    "--automatic/--not-automatic", default=None, help="Whether to label whenever a run arrives."
)
@click.option("--dry-run", is_flag=True, help="Only say what would be sent, and where.")
@click.option(
    "--try", "trial", type=click.IntRange(1, 1000), metavar="N", help="Only try N judged pairs."
)
def command(name: str, prompt: Path | None, dry_run: bool, trial: int | None, **given: Any) -> None:
    """Label the pairs that are new or have changed.

    Options that are left out, except --limit, stay as they were for this model.
    """
    campaign = open_campaign(name)
    from assessments.labelling.label import label_pairs, last_settings
    from assessments.labelling.plan import plan_labelling
    from assessments.labelling.settings import LabelSettings
    from assessments.labelling.trial import TrialResult, try_prompt
    from assessments.models import PromptTrial
    from poolhouse_core.formats.files import InputFile

    given["prompt"] = prompt and InputFile.at(prompt).text()
    settings = last_settings(campaign, given["model"])
    settings |= {key: value for key, value in given.items() if value is not None}
    # The limit on automatic labelling must outlast a command that does not name one.
    if not settings.get("automatic"):
        settings["limit"] = given["limit"]
    if "connection" not in settings:
        raise Refusal("Name the model's server with --connection.")
    if trial:
        run_action(try_prompt, campaign=campaign, pairs=trial, **settings)
        result = TrialResult.of(PromptTrial.objects.get(campaign=campaign))
        print_table([["people \\ model", *result.grades], *([g, *row] for g, row in result.matrix)])
        rows = ([r.topic, r.document, r.grade, r.label, r.reason] for r in result.disagreements)
        print_table([["topic", "document", "people", "model", "reason"], *rows], labels=5)
        return
    plan = plan_labelling(campaign, LabelSettings(**settings))
    click.echo("\n".join([plan.summary, *plan.notes * dry_run]), err=not dry_run)
    if not dry_run:
        run_action(label_pairs, campaign=campaign, **settings)
