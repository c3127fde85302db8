"""Keeping the counts in step with the items."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from assessments.queue.state import OPEN, STATES, Item
from campaigns.sql import execute_for_each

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


def recount(*, gone: Iterable[tuple[int, Item]], come: Iterable[tuple[int, Item]]) -> None:
    """Each item comes with its topic's primary key."""
    tallies: defaultdict[int, dict[str, int]] = defaultdict(lambda: dict.fromkeys(COLUMNS, 0))
    passed: Counter[tuple[int, int]] = Counter()
    for sign, items in ((-1, gone), (1, come)):
        for topic_id, item in items:
            tally = tallies[topic_id]
            tally[item.state] += sign
            tally["owed"] += sign * item.owed
            if item.seen_by and item.state == OPEN:
                for source in item.seen_by.strip(",").split(","):
                    passed[int(source), topic_id] += sign
    execute_for_each(
        ADD_TO_TALLY,
        ((pk, *tally.values()) for pk, tally in tallies.items() if any(tally.values())),
    )
    execute_for_each(ADD_TO_PASSED, ((*seat, change) for seat, change in passed.items() if change))
