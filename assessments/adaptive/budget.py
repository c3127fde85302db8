"""What a budget buys, and how much of it each topic may still have."""

from dataclasses import dataclass

import numpy as np

from assessments.adaptive.picture import Picture
from assessments.models import Plan
from assessments.queue.state import plan_of
from campaigns.database import writing
from campaigns.models import Campaign
from campaigns.report import counted
from campaigns.sql import select
from pooling.models import StoppedTopic
from pooling.recipe import pairs_within


def judgments_a_pair(plan: Plan) -> float:
    return plan.overlap + plan.second_opinion_percent / 100


def stopped_topics(campaign: Campaign) -> set[int]:
    return set(StoppedTopic.objects.filter(topic__campaign=campaign).values_list("pk", flat=True))


def allowances(picture: Picture) -> dict[int, int]:
    """The pairs still to be chosen for each topic. A stopped topic's share goes to the others."""
    picture.catch_up()
    room = np.array([state.left for state in picture.states], np.int64)
    for topic_id in stopped_topics(picture.campaign) & picture.places.keys():
        room[picture.places[topic_id]] = 0
    shares = picture.strategy.allowances(_pairs(picture), room)
    return dict(zip(picture.places, shares.tolist(), strict=True))


def _pairs(picture: Picture) -> int:
    campaign = picture.campaign
    # Excluding a topic gives back only what was not yet spent on it.
    [(lost,)] = select(
        "SELECT COALESCE(SUM(judged + unjudgeable), 0) FROM assessments_tally y "
        "JOIN campaigns_topic t ON t.id = y.topic_id "
        "WHERE campaign_id = %s AND excluded_because <> ''",
        campaign.pk,
    )
    return pairs_within(picture.pool.budget or 0, judgments_a_pair(plan_of(campaign))) - int(lost)


@dataclass(frozen=True)
class Outlook:
    """Where an adaptive pool stands, in pairs."""

    budget: int
    pooled: int
    to_come: dict[int, int]
    unreadable: list[str]

    @property
    def all_to_come(self) -> int:
        return sum(self.to_come.values())

    @property
    def notes(self) -> list[str]:
        notes = []
        if (over := self.pooled - self.budget) > 0:
            notes.append(
                f"With what was pooled before, the pool is {counted(over, 'pair')} over the "
                "budget. No more will be chosen."
            )
        elif not over:
            notes.append("The whole budget is in the pool. Raise it to have more chosen.")
        elif self.unreadable:
            notes.append(
                f"The strategy passes over {counted(len(self.unreadable), 'pair')} whose "
                "document has no text. Upload it, or let the queue take documents without text."
            )
        return notes


def outlook(picture: Picture) -> Outlook:
    with writing(picture.campaign):
        to_come = allowances(picture)
        pooled = sum(state.spent for state in picture.states)
        return Outlook(_pairs(picture), pooled, to_come, picture.unreadable(picture.pool.depth))
