"""One person's state at the desk, and the signed tokens for the pairs shown to them."""

import time
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

from django.core.signing import BadSignature, Signer

from assessments.judgments.sources import source_of
from assessments.models import Desk, Plan
from assessments.queue.state import SETTINGS, plan_from
from campaigns.models import Campaign, User
from campaigns.storage.sql import execute, select
from poolhouse_core.refusal import Refusal

RECENT = 41


class DeskPair(NamedTuple):
    """A pair as a desk knows it: never whether it is a check item."""

    topic_id: int
    document: str
    training: bool = False


@dataclass
class DeskSession:
    campaign: Campaign
    plan: Plan
    user: User
    source_id: int
    topic_id: int | None
    seen: int
    recent_seconds: str
    left_elsewhere: int

    @property
    def pace(self) -> float | None:
        return median_seconds(self.recent_seconds)

    def took(self, seconds: float) -> None:
        self.recent_seconds = " ".join([*self.recent_seconds.split(), f"{seconds:.2f}"][-RECENT:])

    def save(self) -> None:
        self.seen = max(now_in_milliseconds(), self.seen + 1)
        execute(
            "UPDATE assessments_desk SET topic_id = %s, seen = %s, recent_seconds = %s, "
            "left_elsewhere = %s WHERE source_id = %s",
            *(self.topic_id, self.seen, self.recent_seconds, self.left_elsewhere, self.source_id),
        )

    def first_time(self, token: str, request: str = "") -> bool:
        """Whether a request with this token is new. It is not again, until forgotten."""
        return not token or bool(
            execute(
                "INSERT INTO assessments_receipt (source_id, token, request) VALUES (%s, %s, %s) "
                "ON CONFLICT DO NOTHING",
                *(self.source_id, token, request),
            )
        )

    def forget(self, token: str) -> None:
        execute(
            "DELETE FROM assessments_receipt WHERE source_id = %s AND token = %s",
            *(self.source_id, token),
        )


def start_session(campaign: Campaign, user: User) -> DeskSession:
    """Call it inside `writing`, so that what it read stays true until `save`."""
    for source_id, topic_id, seen, recent, elsewhere, *settings in select(
        f"SELECT s.id, topic_id, seen, recent_seconds, left_elsewhere, {', '.join(SETTINGS)} "
        "FROM assessments_source s JOIN assessments_desk d ON d.source_id = s.id "
        "LEFT JOIN assessments_plan USING (campaign_id) WHERE campaign_id = %s AND user_id = %s",
        *(campaign.pk, user.pk),
    ):
        plan = plan_from(campaign, settings)
        return DeskSession(campaign, plan, user, source_id, topic_id, seen, recent, elsewhere)
    Desk.objects.create(source=source_of(campaign, user))
    return start_session(campaign, user)


def median_seconds(recent_seconds: str) -> float | None:
    """None until there are enough judgments to tell."""
    seconds = [float(each) for each in recent_seconds.split()]
    return median(seconds) if len(seconds) >= 3 else None


def now_in_milliseconds() -> int:
    return time.time_ns() // 1_000_000


class PairTokens:
    def __init__(self, campaign: Campaign, user: User) -> None:
        self.signer = Signer(salt=f"desk:{campaign.uid}:{user.pk}")

    def issue(self, pair: DeskPair) -> str:
        return self.signer.sign_object(pair)

    def read(self, token: str) -> DeskPair:
        try:
            return DeskPair(*self.signer.unsign_object(token))
        except BadSignature:
            raise Refusal("That document was not shown at your desk. Reload the page.") from None
