"""Changing a stored run's details. Its rankings and its judgments stay as they are."""

from typing import Any

from django.dispatch import Signal

from campaigns.models import Campaign
from campaigns.people.teams import team_named
from campaigns.storage.database import writing
from poolhouse_core.refusal import Refusal
from poolhouse_core.report import some_of
from pooling.models import Run

runs_arrived = Signal()


def find_run(campaign: Campaign, name: str) -> Run:
    if run := campaign.runs.filter(name=name).first():
        return run
    names = list(campaign.runs.values_list("name", flat=True))
    raise Refusal(f"No run is called {name}. The campaign has: {some_of(names) or 'none'}.")


def update_run(*, run: Run, **changes: Any) -> None:
    """Save just these fields. `team` is a team's name, or "" for none."""
    campaign = run.campaign
    with writing(campaign):
        if "name" in changes:
            name = changes["name"] = " ".join(changes["name"].split())
            if not 0 < len(name) <= 200:
                raise Refusal("A run's name needs 1 to 200 characters.")
            if campaign.runs.filter(name=name).exclude(pk=run.pk).exists():
                raise Refusal(f"Another run is called {name}. Choose another name.")
        if "team" in changes:
            team = changes["team"].strip()
            changes["team"] = team_named(campaign, team) if team else None
        for field, value in changes.items():
            setattr(run, field, value)
        run.save(update_fields=list(changes))


def announce_runs(campaign: Campaign) -> None:
    """Call it after the commit. The runs are stored by then, so a failing receiver is logged."""
    runs_arrived.send_robust(Campaign, campaign=campaign)
