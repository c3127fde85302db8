"""Which runs are pooled. A limit per team stops one with many runs from dominating the pool."""

from collections import Counter
from collections.abc import Sequence

from campaigns.models import Campaign
from poolhouse_core.report import some_of
from pooling.models import Pool, Run
from pooling.runs.store import active_runs


def top_priority(runs: Sequence[Run], runs_per_team: int | None) -> list[int]:
    """The indexes of each team's first runs, by priority then age, and of runs without a team."""
    per_team: Counter[int | None] = Counter()
    taken = []
    for place, run in sorted(enumerate(runs), key=lambda each: (each[1].priority, each[1].pk)):
        per_team[run.team_id] += 1
        if run.team_id is None or runs_per_team is None or per_team[run.team_id] <= runs_per_team:
            taken.append(place)
    return sorted(taken)


def late_runs(campaign: Campaign) -> list[Run]:
    """The runs that the pool lacks, and would take if it were built again."""
    if not (pool := Pool.objects.filter(campaign=campaign).first()):
        return []
    runs = active_runs(campaign)
    wanted = (runs[place] for place in top_priority(runs, pool.runs_per_team))
    return [run for run in wanted if not run.pooled_depth]


def pool_changes(campaign: Campaign) -> list[str]:
    """Why the pool is no longer what building it again would give."""
    late = [run.name for run in late_runs(campaign)]
    withdrawn = campaign.runs.filter(withdrawn=True, pooled_depth__gt=0)
    topics = campaign.topics.filter(excluded_because="", pooled=False)
    changes = (
        ("Runs added or changed since it was built", late),
        ("Runs withdrawn since it was built", list(withdrawn.values_list("name", flat=True))),
        ("Topics added since it was built", list(topics.values_list("key", flat=True))),
    )
    return [f"{what}: {some_of(names, 5)}." for what, names in changes if names]
