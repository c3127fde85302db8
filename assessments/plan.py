"""Changing how the pool is judged."""

from collections.abc import Collection

from django.db.models import F

from assessments.derive import derive_pairs, derive_topics
from assessments.models import Plan, QueueItem
from assessments.queue.state import plan_of
from campaigns.database import writing
from campaigns.models import Campaign
from campaigns.refusal import Refusal

MAX_OVERLAP = 1000


def set_plan(*, campaign: Campaign, **changes: int | bool) -> Plan:
    """Takes any of Plan's fields. No judgment is lost, whichever way they change."""
    with writing(campaign):
        plan = plan_of(campaign)
        changes = {name: value for name, value in changes.items() if getattr(plan, name) != value}
        for name, value in changes.items():
            setattr(plan, name, value)
        if not 1 <= plan.overlap <= MAX_OVERLAP:
            raise Refusal(f"The overlap is 1 to {MAX_OVERLAP:,} assessors a pair.")
        if not 0 <= plan.second_opinion_percent <= 100:
            raise Refusal("The share that gets a second opinion is 0 to 100 per cent.")
        if plan.overlap > 1 and plan.second_opinion_percent:
            raise Refusal(
                f"With an overlap of {plan.overlap}, every pair gets a second opinion. "
                "Set the overlap to 1, or the share to 0."
            )
        if changes:
            plan.save()
            derive_topics(campaign)
    return plan


def ask_someone_else(*, campaign: Campaign, item_ids: Collection[int]) -> int:
    """Queue pairs that nobody could judge for one more person. Returns how many."""
    with writing(campaign):
        stuck = QueueItem.objects.filter(
            topic__campaign=campaign, state=QueueItem.State.UNJUDGEABLE, pk__in=item_ids
        )
        pairs = list(stuck.values_list("topic", "document"))
        stuck.update(extra=F("extra") + 1)
        for topic_id, document in pairs:
            derive_pairs(campaign, topic_id, [document])
    return len(pairs)
