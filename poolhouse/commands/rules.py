from datetime import datetime
from pathlib import Path

import click

from poolhouse.ops.startup import open_campaign

PHASES = ["ongoing", "set-up", "submissions", "judging", "published"]


@click.command("rules")
@click.argument("name")
@click.option("--phase", type=click.Choice(PHASES))
@click.option("--deadline", type=click.DateTime(["%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M"]))
@click.option("--no-deadline", is_flag=True)
@click.option(
    "--time-zone", metavar="ZONE", help="The deadline's time zone, such as Europe/Berlin."
)
@click.option("--runs-per-team", type=click.IntRange(0, 10**6), help="0 means no limit.")
@click.option("--depth-limit", type=click.IntRange(0, 10**9), help="0 means no limit.")
@click.option("--valid-ids", type=click.Path(exists=True, path_type=Path), help="One id per line.")
@click.option("--any-id", is_flag=True, help="Drop the list of valid ids.")
@click.option("--sign-up/--no-sign-up", default=None, help="Whether teams may ask to take part.")
def command(
    name: str,
    phase: str | None,
    deadline: datetime | None,
    no_deadline: bool,
    time_zone: str | None,
    valid_ids: Path | None,
    any_id: bool,
    sign_up: bool | None,
    **limits: int | None,
) -> None:
    """Set a shared task's phase and the rules for its teams, and show them."""
    if time_zone and not deadline:
        raise click.UsageError("A time zone belongs to a deadline. Give --deadline too.")
    campaign = open_campaign(name)
    from campaigns import rules
    from campaigns.lifecycle import configure_campaign
    from campaigns.storage.database import writing
    from poolhouse_core.formats.files import InputFile

    ids = rules.read_valid_ids(InputFile.at(valid_ids)) if valid_ids else None
    changes = {field: limit or None for field, limit in limits.items() if limit is not None}
    with writing(campaign):
        if deadline or no_deadline:
            zone = time_zone or campaign.time_zone
            rules.set_deadline(campaign=campaign, local_time=deadline, time_zone=zone)
        if valid_ids or any_id:
            rules.set_valid_ids(campaign=campaign, ids=ids)
        if sign_up is not None:
            changes["open_sign_up"] = sign_up
        configure_campaign(campaign=campaign, **changes)
        if phase:
            rules.set_phase(campaign=campaign, phase=phase)
    click.echo(f"Phase: {campaign.phase}")
    click.echo(f"Deadline: {campaign.deadline_text or 'none'}")
    click.echo(f"Runs per team: {campaign.runs_per_team or 'any number'}")
    click.echo(f"Depth limit: {campaign.depth_limit or 'none'}")
    click.echo(f"Valid document ids: {campaign.valid_id_count or 'any'}")
    click.echo(f"Teams may ask to take part: {'yes' if campaign.open_sign_up else 'no'}")
