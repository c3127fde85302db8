"""What each run and each team adds to a pool of some depth."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from assessments.judgments.qrels import official_qrels
from campaigns.models import Campaign
from pooling.models import Run
from pooling.pools.build import pooled_runs
from pooling.runs.store import load_runs
from pooling.strategies import Candidates


@dataclass(frozen=True)
class Contribution:
    runs: list[Run]
    pairs: int
    # Of those, the ones that no other run, or no other team, brings.
    unique: int
    relevant: int
    unique_relevant: int

    @property
    def unique_share(self) -> float | None:
        return self.unique / self.pairs if self.pairs else None


def contributions(
    campaign: Campaign, depth: int, runs_per_team: int | None
) -> tuple[list[Contribution], list[Contribution]]:
    """By run and by team, those who add most first. A run without a team is a team of its own."""
    sources = pooled_runs(campaign, runs_per_team)
    grades = load_runs(campaign)[1].grades(official_qrels(campaign), list(sources.topics))
    teams: dict[int, list[int]] = {}
    for place, run in enumerate(sources.runs):
        teams.setdefault(run.team_id or -run.pk, []).append(place)
    groupings = [[[place] for place in range(len(sources.runs))], list(teams.values())]
    counts = [np.zeros((4, len(groups)), np.int64) for groups in groupings]
    group_of = [_group_of(groups) for groups in groupings]
    for (key, topic), grade_of in zip(sources.topics.items(), grades, strict=True):
        pool = Candidates(key, topic, depth)
        relevant = grade_of[pool.codes] >= campaign.threshold
        for total, groups in zip(counts, group_of, strict=True):
            retrieved = np.zeros((len(pool), total.shape[1]), bool)
            retrieved[pool.line_document, groups[pool.line_run]] = True
            alone = retrieved.sum(axis=1) == 1
            kinds = retrieved, retrieved[alone], retrieved[relevant], retrieved[alone & relevant]
            total += [each.sum(axis=0) for each in kinds]
    by_run, by_team = (
        sorted(
            (
                Contribution([sources.runs[place] for place in group], *figures)
                for group, figures in zip(groups, total.T.tolist(), strict=True)
            ),
            key=lambda each: -each.unique,
        )
        for groups, total in zip(groupings, counts, strict=True)
    )
    return by_run, by_team


def _group_of(groups: Sequence[Sequence[int]]) -> np.ndarray:
    numbers = {place: number for number, group in enumerate(groups) for place in group}
    return np.array([numbers[place] for place in range(len(numbers))])
