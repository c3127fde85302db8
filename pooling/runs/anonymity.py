"""Showing teams anonymously."""

from collections.abc import Iterable, Sequence
from copy import copy
from hashlib import blake2b
from itertools import count

from campaigns.models import Campaign, Team
from campaigns.people.access import Access, May
from pooling.models import Run

# Above any real id, and still exact as a number in JSON.
ANONYMOUS_IDS = 10**12


def shown_runs(access: Access, runs: Sequence[Run]) -> list[Run]:
    """The runs as this visitor may see them, in the same order.

    A run's name and description give its team away, and its id the order of upload, so they go
    too. A team sees its own.
    """
    campaign = access.campaign
    if not campaign.teams_anonymous or access.allows(May.ORGANIZE):
        return list(runs)
    run_numbers = _numbers(campaign, campaign.runs.values_list("pk", flat=True), digits=4)
    team_numbers = _numbers(campaign, campaign.teams.values_list("pk", flat=True), digits=3)
    shown = []
    for run in runs:
        if run.team_id is None or run.team_id != access.team_id:
            run, number = copy(run), run_numbers[run.pk]
            run.pk, run.name = ANONYMOUS_IDS + number, f"Run {number}"
            run.description = run.file_name = ""
            if run.team_id:
                run.team = Team(pk=run.team_id, name=f"Team {team_numbers[run.team_id]}")
        shown.append(run)
    return shown


def _numbers(campaign: Campaign, keys: Iterable[int], digits: int) -> dict[int, int]:
    """A random number for each key, which no later key changes: papers cite them."""
    owners: dict[int, int] = {}
    for key in sorted(keys):
        if len(owners) >= 10**digits // 2:
            digits += 1
        least = 10 ** (digits - 1)
        for attempt in count():
            drawn = blake2b(f"{digits} {key} {attempt}".encode(), key=campaign.uid.bytes).digest()
            if owners.setdefault(least + int.from_bytes(drawn) % (9 * least), key) == key:
                break
    return {key: number for number, key in owners.items()}
