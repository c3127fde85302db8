"""Keeping the queue and the desks true when the apps below change something."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any

from django.dispatch import receiver

from assessments.judgments.changed_texts import keep_earlier_texts, queue_again
from assessments.judgments.derive import follow_pool, follow_texts
from assessments.judgments.record import judged
from assessments.judgments.sources import judges
from assessments.queue.adaptive import keep_topic_going
from assessments.queue.assignments import clear_desks, hand_over
from campaigns.models import Campaign, User
from campaigns.signals import documents_changed, member_removed, replacing_documents, topics_changed
from pooling.signals import pool_changed


@receiver(pool_changed)
def queue_pairs(campaign: Campaign, pairs: Mapping[int, Collection[str]], **_: Any) -> None:
    follow_pool(campaign, pairs)


@receiver(replacing_documents)
def keep_judged_texts(
    campaign: Campaign, replaced: Mapping[int, str], **_: Any
) -> Callable[[], list[str]]:
    return partial(queue_again, campaign, keep_earlier_texts(campaign, replaced))


@receiver(documents_changed)
def take_in_texts(campaign: Campaign, **_: Any) -> None:
    follow_texts(campaign)


@receiver(topics_changed)
def withdraw_excluded_topics(campaign: Campaign, **_: Any) -> None:
    if campaign.topics.exclude(excluded_because="").exists():
        clear_desks(campaign)


@receiver(member_removed)
def reassign_work(campaign: Campaign, user: User, **_: Any) -> None:
    if not judges(campaign).filter(pk=user.pk).exists():
        hand_over(campaign=campaign, leaver=user)


@receiver(judged)
def extend_adaptive_pool(campaign: Campaign, topic_id: int, **_: Any) -> None:
    keep_topic_going(campaign, topic_id)
