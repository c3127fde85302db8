"""Claiming a desk's next pairs: from the training round, its topic, or another topic."""

from typing import Any, NamedTuple

from django.db.models import Case, Exists, F, OuterRef, Q, QuerySet, Subquery, Sum, When
from django.db.models.functions import Coalesce
from django.db.models.lookups import IsNull

from assessments.desk import claims
from assessments.desk.session import DeskSession, now_in_milliseconds, start_session
from assessments.judgments.derive import derive_pairs
from assessments.models import Claim, Desk, OfficialGrade, QueueItem, TopicState
from assessments.queue.assignments import topics_for
from assessments.queue.urgent import with_urgent_pairs
from campaigns.models import Campaign, Topic, User
from campaigns.storage.database import writing
from campaigns.storage.sql import execute, select
from poolhouse_core.refusal import Refusal

# Of a set pair `p`: this source has neither judged it nor claimed it, in training or outside.
_NEW_TO = " AND ".join(
    f"NOT EXISTS (SELECT 1 FROM {table} x WHERE x.topic_id = p.topic_id "
    "AND x.document = p.document AND x.source_id + 0 = %s "
    "AND (x.purpose = 'training') = (p.purpose = 'training'))"
    for table in ("assessments_judgment", "assessments_claim")
)
_CHECKS_TO_COME = (
    "FROM assessments_setpair p WHERE p.topic_id = %s "
    f"AND purpose = 'check' AND {claims.NOT_WANTED} AND {_NEW_TO}"
)

# The page checks its claims again when it has been idle for two thirds of this.
IDLE_MILLISECONDS = 30 * 60 * 1000


class TopicPosition(NamedTuple):
    """A person's place in a topic."""

    available: int
    last_turn: int
    judged: int
    checks_to_come: int
    has_urgent: bool


def position_in(session: DeskSession, topic_id: int) -> TopicPosition:
    [row] = select(
        "SELECT COALESCE(y.open, 0) - COALESCE(passed, 0), COALESCE(last_turn, -1), "
        f"COALESCE(s.judged, 0), (SELECT COUNT(*) {_CHECKS_TO_COME}), "
        "EXISTS (SELECT 1 FROM assessments_queueitem WHERE topic_id = t.id AND state = 'open' "
        "AND turn < 0) FROM campaigns_topic t "
        "LEFT JOIN assessments_tally y ON y.topic_id = t.id "
        "LEFT JOIN assessments_topicstate s ON s.topic_id = t.id AND source_id = %s "
        "WHERE t.id = %s",
        *(topic_id, session.source_id, session.source_id),
        *(session.source_id, topic_id),
    )
    return TopicPosition(*row)


def training_to_come(session: DeskSession) -> list[tuple[int, str]]:
    return select(
        "SELECT topic_id, document FROM assessments_setpair p "
        "JOIN campaigns_topic t ON t.id = p.topic_id WHERE p.campaign_id = %s "
        f"AND purpose = 'training' AND excluded_because = '' AND {_NEW_TO} ORDER BY topic_id, turn",
        *(session.campaign.pk, session.source_id, session.source_id),
    )


def checks_to_come(session: DeskSession, topic_id: int) -> list[tuple[int, str, str]]:
    return select(
        f"SELECT turn, document, purpose {_CHECKS_TO_COME}",
        *(topic_id, session.source_id, session.source_id),
    )


def claim_next(session: DeskSession, room: int) -> bool:
    """Claim up to `room` more pairs. Whether there were any."""
    if training := training_to_come(session)[:room]:
        claims.add(session, [(*pair, "training") for pair in training])
        return True
    if (topic_id := session.topic_id) is None:
        return False
    place = position_in(session, topic_id)
    if not (chosen := _next_items(session, topic_id, place, room)):
        return False
    claims.add(session, [(topic_id, document, purpose) for _, document, purpose in chosen])
    execute(
        "INSERT INTO assessments_topicstate (source_id, topic_id, last_turn) VALUES (%s, %s, %s) "
        "ON CONFLICT (source_id, topic_id) DO UPDATE SET last_turn = excluded.last_turn",
        *(session.source_id, topic_id, chosen[-1][0]),
    )
    derive_pairs(session.campaign, topic_id, [document for _, document, _ in chosen], session.plan)
    return True


def _next_items(
    session: DeskSession, topic_id: int, place: TopicPosition, room: int
) -> list[tuple[int, str, str]]:
    wanted = min(room, place.available)
    if place.has_urgent and (urgent := _open_items(session, topic_id, "<", 0, wanted)):
        return urgent
    # After this topic's urgent pairs come those of the other topics.
    if place.last_turn < -1 and with_urgent_pairs(my_topics(session), session.source_id).exists():
        return []
    found = _open_items(session, topic_id, ">", place.last_turn, wanted)
    found += _open_items(session, topic_id, "<=", place.last_turn, wanted - len(found))
    # A check item takes the turn that it would have if it were real.
    found += checks_to_come(session, topic_id) if place.checks_to_come else []
    return sorted(found, key=lambda row: (row[0] <= place.last_turn, row[0]))[:room]


def _open_items(
    session: DeskSession, topic_id: int, side: str, turn: int, limit: int
) -> list[tuple[int, str, str]]:
    if limit <= 0:
        return []
    return select(
        "SELECT turn, document, 'real' FROM assessments_queueitem WHERE topic_id = %s "
        f"AND state = 'open' AND turn {side} %s AND seen_by NOT LIKE %s ORDER BY turn "
        f"LIMIT {limit:d}",
        *(topic_id, turn, f"%,{session.source_id},%"),
    )


def move_on(session: DeskSession, room: int) -> None:
    """Pairs put off once come back as their topic ends; put off again, when all else is done."""
    here = Topic.objects.filter(pk=session.topic_id or 0)
    waiting = Claim.objects.filter(source=session.source_id, waiting=True)
    if _free_abandoned(session, here) and claim_next(session, room):
        return
    due = waiting.filter(Q(topic__in=here) | Q(purpose="training"), times_put_off=1)
    if due.update(waiting=False):
        return
    topic_id = _topic_with_fewest_people(session)
    if topic_id is None and _free_abandoned(session, topics_for(session.campaign, session.user)):
        topic_id = _topic_with_fewest_people(session)
    if topic_id is None and (first := waiting.order_by("times_put_off", "topic").first()):
        waiting.filter(topic=first.topic_id).update(waiting=False)
    elif topic_id is not None:
        _start(session, topic_id)
        claim_next(session, room)


def choose_topic(*, campaign: Campaign, user: User, topic_id: int) -> None:
    with writing(campaign):
        if not topics_for(campaign, user).filter(pk=topic_id).exists():
            raise Refusal("That topic is not one of yours. Choose another.")
        session = start_session(campaign, user)
        mine = Claim.objects.filter(source=session.source_id).exclude(purpose="training")
        claims.release(campaign, mine.filter(waiting=False).exclude(topic=topic_id))
        mine.filter(topic=topic_id).update(waiting=False)
        # Someone who chooses a topic stays on it, even while others have urgent pairs.
        here = TopicState.objects.filter(source=session.source_id, topic=topic_id)
        here.filter(last_turn__lt=-1).update(last_turn=-1)
        _start(session, topic_id)
        session.save()


def my_topics(session: DeskSession) -> QuerySet[Any]:
    """The topics that this person may judge, each with the pairs `available` to them."""
    topic_state = TopicState.objects.filter(source=session.source_id, topic=OuterRef("pk"))
    return topics_for(session.campaign, session.user).annotate(
        available=Coalesce(F("tally__open"), 0)
        - Coalesce(Subquery(topic_state.values("passed")), 0)
    )


def count_elsewhere(session: DeskSession) -> None:
    others = my_topics(session).exclude(pk=session.topic_id or 0)
    session.left_elsewhere = others.aggregate(left=Sum("available"))["left"] or 0


def _start(session: DeskSession, topic_id: int) -> None:
    session.topic_id = topic_id
    count_elsewhere(session)


def _topic_with_fewest_people(session: DeskSession) -> int | None:
    people = dict(
        select(
            "SELECT topic_id, COUNT(*) FROM assessments_desk d JOIN assessments_source s "
            "ON s.id = d.source_id WHERE campaign_id = %s AND seen > %s GROUP BY topic_id",
            *(session.campaign.pk, now_in_milliseconds() - IDLE_MILLISECONDS),
        )
    )
    # A topic with grades though none of it is judged rests on a model's labels, and can wait.
    grades = OfficialGrade.objects.filter(topic=OuterRef("pk"), grade__gte=0)
    # For a plain EXISTS, PostgreSQL reads the whole table for each topic, and not the index.
    graded = IsNull(Subquery(grades.order_by("document").values("pk")[:1]), False)
    can_wait = Case(When(Q(tally__judged=0) & Q(graded), then=1), default=0)
    topics = my_topics(session).filter(Q(available__gt=0)).order_by(can_wait, "pk")
    # Among this many, one has nobody on it, if any has.
    some = len(people) + 1
    keys = topics.values_list("pk", flat=True)
    candidates = with_urgent_pairs(keys, session.source_id)[:some] or keys[:some]
    return min(candidates, key=lambda pk: people.get(pk, 0), default=None)


def _free_abandoned(session: DeskSession, topics: QuerySet[Topic]) -> bool:
    """Release what idle or closed desks hold of one topic, where this person could judge it."""
    for_me = QueueItem.objects.filter(
        topic=OuterRef("topic"), document=OuterRef("document"), state=QueueItem.State.TAKEN
    ).exclude(seen_by__contains=f",{session.source_id},")
    idle = Desk.objects.filter(seen__lt=now_in_milliseconds() - IDLE_MILLISECONDS)
    abandoned = Claim.objects.filter(
        Exists(for_me), purpose="real", topic__in=topics, source__desk__in=idle
    )
    first = abandoned.first()
    return bool(first and claims.release(session.campaign, abandoned.filter(topic=first.topic_id)))
