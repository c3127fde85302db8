"""The rule for a pooled pair's state, and the counts of those states."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from hashlib import blake2b
from typing import Any, NamedTuple

from assessments.judgments.official import BY_ADJUDICATION, BY_IMPORT, BY_PEOPLE, Opinion
from assessments.models import Plan, QueueItem
from campaigns.models import Campaign
from campaigns.storage.sql import execute_for_each, select

OPEN, TAKEN, JUDGED, HELD_BACK, COPY, UNJUDGEABLE = STATES = QueueItem.State.values
SETTINGS = [field.name for field in Plan._meta.concrete_fields if not field.primary_key]

COLUMNS = [*STATES, "owed"]
ADD_TO_TALLY = (
    f"INSERT INTO assessments_tally (topic_id, {', '.join(COLUMNS)}) "
    f"VALUES (%s{', %s' * len(COLUMNS)}) ON CONFLICT (topic_id) DO UPDATE SET "
    + ", ".join(f"{name} = assessments_tally.{name} + excluded.{name}" for name in COLUMNS)
)
ADD_TO_PASSED = (
    "INSERT INTO assessments_topicstate (source_id, topic_id, passed) VALUES (%s, %s, %s) "
    "ON CONFLICT (source_id, topic_id) DO UPDATE SET passed = assessments_topicstate.passed + "
    "excluded.passed"
)


class QueueRow(NamedTuple):
    document: str
    turn: int
    digest: str
    extra: int = 0
    # Empty until the item is stored.
    state: str = ""
    owed: int = 0
    seen_by: str = ""


class ClaimRow(NamedTuple):
    """A claim on a pair."""

    claim_id: int
    source_id: int
    is_check: bool
    returned: bool


def plan_of(campaign: Campaign) -> Plan:
    rows = select(
        f"SELECT {', '.join(SETTINGS)} FROM assessments_plan WHERE campaign_id = %s", campaign.pk
    )
    return plan_from(campaign, rows[0] if rows else ())


def plan_from(campaign: Campaign, settings: Sequence[Any]) -> Plan:
    """From the values of SETTINGS, which are absent or null if none were ever saved."""
    saved = {
        name: value for name, value in zip(SETTINGS, settings, strict=False) if value is not None
    }
    return Plan(campaign_id=campaign.pk, **saved)


def turn_of(seed: int, topic_key: str, document: str) -> int:
    """Hashing each pair alone lets a deeper pool keep the order of the shallower one."""
    digest = blake2b(f"{seed}\0{topic_key}\0{document}".encode(), digest_size=7).digest()
    return int.from_bytes(digest)


def with_state(
    item: QueueRow, opinions: Sequence[Opinion], claims: Sequence[ClaimRow], plan: Plan
) -> QueueRow:
    """Imports count as one opinion. So does "cannot judge", which gives no grade."""
    second_opinion = item.turn % 100 < plan.second_opinion_percent
    owed = max(plan.overlap, 1 + second_opinion) + item.extra
    graded, seen_by = False, ""
    if opinions or claims:
        present = [each for each in opinions if not each.outdated]
        bases = [each.basis for each in present if each.is_judgment]
        given = bases.count(BY_PEOPLE) + (BY_IMPORT in bases)
        owed = 0 if BY_ADJUDICATION in bases else max(owed - given, 0)
        graded = any(each.is_judgment and each.grade is not None for each in present)
        seen = {claim.source_id for claim in claims} | {
            each.source_id
            for each in present
            if (each.basis == BY_PEOPLE and each.is_judgment) or (each.made_here and not each.basis)
        }
        seen_by = f",{','.join(map(str, sorted(seen)))}," if seen else ""
    if not owed:
        state = JUDGED if graded else UNJUDGEABLE
    elif not (item.digest or plan.queue_without_text):
        state, owed = JUDGED if graded else HELD_BACK, 0
    else:
        state = TAKEN if sum(not claim.is_check for claim in claims) >= owed else OPEN
    return QueueRow(item.document, item.turn, item.digest, item.extra, state, owed, seen_by)


def as_copy_of(copy: QueueRow, original: QueueRow) -> QueueRow:
    state = COPY if original.owed else original.state
    return copy._replace(state=state, owed=0, seen_by="")


def recount(
    *, removed: Iterable[tuple[int, QueueRow]], added: Iterable[tuple[int, QueueRow]]
) -> None:
    """Each item comes with its topic's primary key."""
    tallies: defaultdict[int, dict[str, int]] = defaultdict(lambda: dict.fromkeys(COLUMNS, 0))
    passed: Counter[tuple[int, int]] = Counter()
    for sign, items in ((-1, removed), (1, added)):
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
    execute_for_each(
        ADD_TO_PASSED, ((*topic_state, change) for topic_state, change in passed.items() if change)
    )
