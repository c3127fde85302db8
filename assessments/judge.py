"""Recording a person's judgment, and taking it back. Every way of judging ends here."""

from typing import NamedTuple

from assessments import queue
from assessments.desk import claims
from assessments.desk.sitting import Card, Sitting, sit_down
from assessments.models import Judgment
from assessments.official import derive_grades
from assessments.signals import announce_judged
from campaigns.database import writing
from campaigns.models import Campaign, User
from campaigns.refusal import Refusal
from campaigns.sql import execute, select

Purpose, Verdict = Judgment.Purpose, Judgment.Verdict
LONGEST_NOTE = 10_000
LONGEST_RECEIPT = 100
LONGEST_SECONDS = 86_400


class Earlier(NamedTuple):
    purpose: str
    verdict: str
    note: str


def judge(
    *,
    campaign: Campaign,
    user: User,
    topic_id: int,
    document: str,
    grade: int | None = None,
    note: str = "",
    seconds: float | None = None,
    found_by_search: bool = False,
    receipt: str = "",
) -> Judgment | None:
    """Record a grade, or without one "cannot judge", whose reason is the note.

    The pair need not be pooled. A `receipt` that was used before records nothing and gives None.
    """
    if len(receipt) > LONGEST_RECEIPT or "\0" in receipt:
        raise Refusal(f"A receipt holds at most {LONGEST_RECEIPT} printable characters.")
    if not document or any(each in document for each in " \t\r\n\0"):
        raise Refusal("A document's id cannot be empty or hold white space.")
    with writing(campaign):
        sitting = sit_down(campaign, user)
        if not sitting.first_time(receipt):
            return None
        card = Card(topic_id, document)
        judgment = record(sitting, card, grade, note, seconds, found_by_search=found_by_search)
        sitting.save()
        return judgment


def record(
    sitting: Sitting,
    card: Card,
    grade: int | None,
    note: str,
    seconds: float | None,
    *,
    found_by_search: bool = False,
) -> Judgment:
    note = note.strip()
    _check(sitting.campaign, card, grade, note)
    if seconds is not None and not 0 <= seconds <= LONGEST_SECONDS:
        seconds = None
    claimed_as = claims.give_up(sitting, card)
    # A pair that was dealt is new work, whatever was said of it before.
    earlier = None if claimed_as else _earlier(sitting, card)
    if found_by_search:
        purpose: str = Purpose.REAL
    else:
        purpose = claimed_as or (earlier.purpose if earlier else _unclaimed_purpose(card))
    if not earlier or earlier.verdict == Verdict.UNDONE:
        _count(sitting, card, 1)
        if seconds is not None:
            sitting.took(seconds)
    judgment = Judgment(
        purpose=purpose,
        verdict=Verdict.CANNOT_JUDGE if grade is None else Verdict.GRADED,
        grade=grade,
        note=note,
        seconds=seconds,
        found_by_search=found_by_search,
    )
    return _append(sitting, card, judgment)


def take_back(sitting: Sitting, card: Card) -> None:
    """Undo a judgment, or "later": the pair is next on the desk again."""
    earlier = _earlier(sitting, card)
    if earlier and earlier.verdict != Verdict.UNDONE:
        claims.put_first(sitting, card, earlier.purpose, earlier.note)
        _count(sitting, card, -1)
        _append(sitting, card, Judgment(purpose=earlier.purpose, verdict=Verdict.UNDONE))
    else:
        claims.move_first(sitting, card)


def _check(campaign: Campaign, card: Card, grade: int | None, note: str) -> None:
    scale = select(
        "SELECT value FROM campaigns_grade g JOIN campaigns_topic t "
        "ON t.campaign_id = g.campaign_id WHERE t.id = %s AND t.campaign_id = %s AND value >= 0",
        *(card.topic_id, campaign.pk),
    )
    if not scale:
        raise Refusal("The campaign has no such topic.")
    if grade is not None and (grade,) not in scale:
        offered = ", ".join(str(value) for (value,) in sorted(scale))
        raise Refusal(f"Grade {grade} is not on the scale. Choose from {offered}.")
    if grade is None and not note:
        raise Refusal("Say why the document cannot be judged.")
    if len(note) > LONGEST_NOTE or "\0" in note:
        raise Refusal(f"A note holds at most {LONGEST_NOTE:,} characters of text. Shorten it.")


def _earlier(sitting: Sitting, card: Card) -> Earlier | None:
    rows = select(
        "SELECT id, source_id, purpose, verdict, note FROM assessments_judgment "
        "WHERE topic_id = %s AND document = %s AND made_here",
        *(card.topic_id, card.document),
    )
    mine = [
        Earlier(purpose, verdict, note)
        for _, source_id, purpose, verdict, note in sorted(rows)
        if source_id == sitting.source_id and purpose in claims.purposes(card)
    ]
    return mine[-1] if mine else None


def _unclaimed_purpose(card: Card) -> str:
    """A judgment may arrive after its claim was released. A check item must still not count."""
    if card.training:
        return Purpose.TRAINING
    is_check = select(
        "SELECT 1 FROM assessments_setpair p WHERE topic_id = %s AND document = %s "
        f"AND purpose = 'check' AND {claims.NOT_WANTED}",
        *(card.topic_id, card.document),
    )
    return Purpose.CHECK if is_check else Purpose.REAL


def _count(sitting: Sitting, card: Card, change: int) -> None:
    if not card.training:
        execute(
            "INSERT INTO assessments_seat (source_id, topic_id, judged) VALUES (%s, %s, %s) "
            "ON CONFLICT (source_id, topic_id) DO UPDATE SET judged = assessments_seat.judged + "
            "excluded.judged",
            *(sitting.source_id, card.topic_id, change),
        )


def _append(sitting: Sitting, card: Card, judgment: Judgment) -> Judgment:
    judgment.topic_id, judgment.document = card.topic_id, card.document
    judgment.source_id, judgment.made_here = sitting.source_id, True
    judgment.save()
    if judgment.purpose == Purpose.REAL:
        derive_grades(sitting.campaign, card.topic_id, [card.document])
        announce_judged(sitting.campaign, card.topic_id, card.document)
    if not card.training:
        queue.refresh(sitting.campaign, card.topic_id, [card.document], sitting.plan)
    return judgment
