"""What a desk does when its hand is empty: finish the topic, then choose another."""

from typing import Any

from django.db.models import Case, Exists, F, OuterRef, Q, QuerySet, Subquery, Sum, When
from django.db.models.functions import Coalesce
from django.db.models.lookups import IsNull

from assessments.assignments import topics_for
from assessments.desk import claims
from assessments.desk.dealing import deal
from assessments.desk.sitting import Sitting, now_in_milliseconds, sit_down
from assessments.models import Claim, Desk, OfficialGrade, QueueItem, Seat
from campaigns.database import writing
from campaigns.models import Campaign, Topic, User
from campaigns.refusal import Refusal
from campaigns.sql import select

# The page checks its hand before it takes a key after two thirds of this.
IDLE_MILLISECONDS = 30 * 60 * 1000


def move_on(sitting: Sitting, room: int) -> None:
    """Pairs put off once come back as their topic ends; put off again, when all else is done."""
    here = Topic.objects.filter(pk=sitting.topic_id or 0)
    waiting = Claim.objects.filter(source=sitting.source_id, waiting=True)
    if _free_abandoned(sitting, here) and deal(sitting, room):
        return
    due = waiting.filter(Q(topic__in=here) | Q(purpose="training"), times_put_off=1)
    if due.update(waiting=False):
        return
    topic_id = _least_crowded(sitting)
    if topic_id is None and _free_abandoned(sitting, topics_for(sitting.campaign, sitting.user)):
        topic_id = _least_crowded(sitting)
    if topic_id is None and (first := waiting.order_by("times_put_off", "topic").first()):
        waiting.filter(topic=first.topic_id).update(waiting=False)
    elif topic_id is not None:
        _start(sitting, topic_id)
        deal(sitting, room)


def choose_topic(*, campaign: Campaign, user: User, topic_id: int) -> None:
    with writing(campaign):
        if not topics_for(campaign, user).filter(pk=topic_id).exists():
            raise Refusal("That topic is not one of yours. Choose another.")
        sitting = sit_down(campaign, user)
        mine = Claim.objects.filter(source=sitting.source_id).exclude(purpose="training")
        claims.release(campaign, mine.filter(waiting=False).exclude(topic=topic_id))
        mine.filter(topic=topic_id).update(waiting=False)
        _start(sitting, topic_id)
        sitting.save()


def my_topics(sitting: Sitting) -> QuerySet[Any]:
    """The topics that this person may judge, each with the pairs `available` to them."""
    seat = Seat.objects.filter(source=sitting.source_id, topic=OuterRef("pk"))
    return topics_for(sitting.campaign, sitting.user).annotate(
        available=Coalesce(F("tally__open"), 0) - Coalesce(Subquery(seat.values("passed")), 0)
    )


def count_elsewhere(sitting: Sitting) -> None:
    others = my_topics(sitting).exclude(pk=sitting.topic_id or 0)
    sitting.left_elsewhere = others.aggregate(left=Sum("available"))["left"] or 0


def _start(sitting: Sitting, topic_id: int) -> None:
    sitting.topic_id = topic_id
    count_elsewhere(sitting)


def _least_crowded(sitting: Sitting) -> int | None:
    crowds = dict(
        select(
            "SELECT topic_id, COUNT(*) FROM assessments_desk d JOIN assessments_source s "
            "ON s.id = d.source_id WHERE campaign_id = %s AND seen > %s GROUP BY topic_id",
            *(sitting.campaign.pk, now_in_milliseconds() - IDLE_MILLISECONDS),
        )
    )
    # A topic with grades though none of it is judged rests on a model's labels, and can wait.
    grades = OfficialGrade.objects.filter(topic=OuterRef("pk"), grade__gte=0)
    # For a plain EXISTS, PostgreSQL reads the whole table for each topic, and not the index.
    graded = IsNull(Subquery(grades.order_by("document").values("pk")[:1]), False)
    can_wait = Case(When(Q(tally__judged=0) & Q(graded), then=1), default=0)
    topics = my_topics(sitting).filter(Q(available__gt=0)).order_by(can_wait, "pk")
    # Among this many, one has nobody on it, if any has.
    candidates = topics[: len(crowds) + 1]
    return min(
        candidates.values_list("pk", flat=True), key=lambda pk: crowds.get(pk, 0), default=None
    )


def _free_abandoned(sitting: Sitting, topics: QuerySet[Topic]) -> bool:
    """Release what idle or closed desks hold of one topic, where this person could judge it."""
    for_me = QueueItem.objects.filter(
        topic=OuterRef("topic"), document=OuterRef("document"), state=QueueItem.State.TAKEN
    ).exclude(seen_by__contains=f",{sitting.source_id},")
    idle = Desk.objects.filter(seen__lt=now_in_milliseconds() - IDLE_MILLISECONDS)
    abandoned = Claim.objects.filter(
        Exists(for_me), purpose="real", topic__in=topics, source__desk__in=idle
    )
    first = abandoned.first()
    return bool(first and claims.release(sitting.campaign, abandoned.filter(topic=first.topic_id)))
