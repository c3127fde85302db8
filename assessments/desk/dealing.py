"""Filling a desk's hand from the training round, or from the topic that it is on."""

from typing import NamedTuple

from assessments.derive import derive_pairs
from assessments.desk import claims
from assessments.desk.sitting import Sitting
from campaigns.sql import execute, select

# Of a set pair `p`: this source has neither judged it nor been dealt it, in training or outside.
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


class Place(NamedTuple):
    """A person's place in a topic."""

    available: int
    last_turn: int
    judged: int
    checks_to_come: int


def place_in(sitting: Sitting, topic_id: int) -> Place:
    [row] = select(
        "SELECT COALESCE(y.open, 0) - COALESCE(passed, 0), COALESCE(last_turn, -1), "
        f"COALESCE(s.judged, 0), (SELECT COUNT(*) {_CHECKS_TO_COME}) FROM campaigns_topic t "
        "LEFT JOIN assessments_tally y ON y.topic_id = t.id "
        "LEFT JOIN assessments_seat s ON s.topic_id = t.id AND source_id = %s WHERE t.id = %s",
        *(topic_id, sitting.source_id, sitting.source_id),
        *(sitting.source_id, topic_id),
    )
    return Place(*row)


def training_to_come(sitting: Sitting) -> list[tuple[int, str]]:
    return select(
        "SELECT topic_id, document FROM assessments_setpair p "
        "JOIN campaigns_topic t ON t.id = p.topic_id WHERE p.campaign_id = %s "
        f"AND purpose = 'training' AND excluded_because = '' AND {_NEW_TO} ORDER BY topic_id, turn",
        *(sitting.campaign.pk, sitting.source_id, sitting.source_id),
    )


def checks_to_come(sitting: Sitting, topic_id: int) -> list[tuple[int, str, str]]:
    return select(
        f"SELECT turn, document, purpose {_CHECKS_TO_COME}",
        *(topic_id, sitting.source_id, sitting.source_id),
    )


def deal(sitting: Sitting, room: int) -> bool:
    """Claim up to `room` more pairs. Whether there were any."""
    if training := training_to_come(sitting)[:room]:
        claims.add(sitting, [(*pair, "training") for pair in training])
        return True
    if (topic_id := sitting.topic_id) is None:
        return False
    place = place_in(sitting, topic_id)
    wanted = min(room, place.available)
    found = _open_items(sitting, topic_id, ">", place.last_turn, wanted)
    found += _open_items(sitting, topic_id, "<=", place.last_turn, wanted - len(found))
    # A check item takes the turn that it would have if it were real.
    found += checks_to_come(sitting, topic_id) if place.checks_to_come else []
    dealt = sorted(found, key=lambda row: (row[0] <= place.last_turn, row[0]))[:room]
    if not dealt:
        return False
    claims.add(sitting, [(topic_id, document, purpose) for _, document, purpose in dealt])
    execute(
        "INSERT INTO assessments_seat (source_id, topic_id, last_turn) VALUES (%s, %s, %s) "
        "ON CONFLICT (source_id, topic_id) DO UPDATE SET last_turn = excluded.last_turn",
        *(sitting.source_id, topic_id, dealt[-1][0]),
    )
    derive_pairs(sitting.campaign, topic_id, [document for _, document, _ in dealt], sitting.plan)
    return True


def _open_items(
    sitting: Sitting, topic_id: int, side: str, turn: int, limit: int
) -> list[tuple[int, str, str]]:
    if limit <= 0:
        return []
    return select(
        "SELECT turn, document, 'real' FROM assessments_queueitem WHERE topic_id = %s "
        f"AND state = 'open' AND turn {side} %s AND seen_by NOT LIKE %s ORDER BY turn "
        f"LIMIT {limit:d}",
        *(topic_id, turn, f"%,{sitting.source_id},%"),
    )
