"""Keeping the counts in step with the items."""

from collections import Counter
from collections.abc import Iterable

from assessments.queue.standing import OPEN, STATES, Item
from campaigns.sql import execute, execute_for_each

COLUMNS = [*STATES, "owed"]
ADD_TO_TALLY = (
    f"INSERT INTO assessments_tally (topic_id, {', '.join(COLUMNS)}) "
    f"VALUES (%s{', %s' * len(COLUMNS)}) ON CONFLICT (topic_id) DO UPDATE SET "
    + ", ".join(f"{name} = assessments_tally.{name} + excluded.{name}" for name in COLUMNS)
)
ADD_TO_PASSED = (
    "INSERT INTO assessments_seat (source_id, topic_id, passed) VALUES (%s, %s, %s) "
    "ON CONFLICT (source_id, topic_id) DO UPDATE SET passed = assessments_seat.passed + "
    "excluded.passed"
)


def recount(topic_id: int, *, gone: Iterable[Item], come: Iterable[Item]) -> None:
    tally = dict.fromkeys(COLUMNS, 0)
    passed: Counter[int] = Counter()
    for sign, items in ((-1, gone), (1, come)):
        for item in items:
            tally[item.state] += sign
            tally["owed"] += sign * item.owed
            if item.seen_by and item.state == OPEN:
                for source in item.seen_by.strip(",").split(","):
                    passed[int(source)] += sign
    if any(tally.values()):
        execute(ADD_TO_TALLY, topic_id, *tally.values())
    execute_for_each(
        ADD_TO_PASSED, ((source, topic_id, change) for source, change in passed.items() if change)
    )
