"""Recording a person's judgment, and taking it back. Every way of judging ends here."""

from collections.abc import Mapping
from hashlib import blake2b
from typing import Any, NamedTuple

from django.db import transaction
from django.dispatch import Signal

from assessments.desk import claims
from assessments.desk.session import DeskPair, DeskSession, start_session
from assessments.judgments.changed_texts import judged_digest
from assessments.judgments.derive import derive_pairs
from assessments.judgments.latest import IS_LATEST
from assessments.judgments.rescale import as_graded_now
from assessments.models import Judgment
from assessments.models.desk import Receipt
from campaigns.documents.stored import IS_STORED
from campaigns.models import Campaign, User
from campaigns.storage.database import writing
from campaigns.storage.sql import execute, places, select
from poolhouse_core.refusal import Refusal
from pooling.pools.entries import NewEntry, change_pool

# Sent after the commit, with `campaign`, `topic_id` and `document`, when a person's real judgment
# of a pair is made, changed, undone or copied.
judged = Signal()

Purpose, Verdict = Judgment.Purpose, Judgment.Verdict
# Why a pair is pooled: under an overlap, a find needs other opinions like any pair.
FOUND_BY_SEARCH = "search"
LONGEST_NOTE = 10_000
LONGEST_RECEIPT = 100
LONGEST_SECONDS = 86_400


def announce_judged(campaign: Campaign, topic_id: int, document: str) -> None:
    # The judgment is saved by then, so a receiver that fails is logged and no more.
    transaction.on_commit(
        lambda: judged.send_robust(
            Campaign, campaign=campaign, topic_id=topic_id, document=document
        )
    )


class EarlierJudgment(NamedTuple):
    purpose: str
    verdict: str
    note: str
    found_by_search: bool


class PageVersion(NamedTuple):
    """What the page held when a grade was chosen. Where it does not say, it was up to date."""

    revision: int | None = None
    digest: str = ""

    @classmethod
    def of(cls, fields: Mapping[str, Any]) -> "PageVersion":
        revision = fields.get("revision", "")
        known = revision.isdecimal() and len(revision) < 10
        return cls(int(revision) if known else None, fields.get("text", "").replace("\0", ""))


UP_TO_DATE = PageVersion()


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
    shown: PageVersion = UP_TO_DATE,
) -> Judgment | None:
    """Record a grade, or without one "cannot judge", whose reason is the note.

    The pair need not be pooled. A `receipt` that was used before records nothing and gives None.
    """
    if len(receipt) > LONGEST_RECEIPT or "\0" in receipt:
        raise Refusal(f"A receipt holds at most {LONGEST_RECEIPT} printable characters.")
    if not document or document != document.strip() or any(c in document for c in "\t\r\n\0"):
        raise Refusal("A document's id cannot be empty, or hold any white space but inner spaces.")
    with writing(campaign):
        session = start_session(campaign, user)
        asked = blake2b(repr((topic_id, document, grade)).encode(), digest_size=16).hexdigest()
        if not session.first_time(receipt, asked):
            used = Receipt.objects.get(source=session.source_id, token=receipt)
            if used.request not in ("", asked):
                raise Refusal("This receipt was used for another judgment. Give each its own.")
            return None
        pair = DeskPair(topic_id, document)
        judgment = record(
            session, pair, grade, note, seconds, shown, found_by_search=found_by_search
        )
        session.save()
        if judgment.found_by_search and session.plan.overlap > 1:
            change_pool(campaign, add=[NewEntry(topic_id, document, FOUND_BY_SEARCH)])
        return judgment


def record(
    session: DeskSession,
    pair: DeskPair,
    grade: int | None,
    note: str,
    seconds: float | None,
    shown: PageVersion = UP_TO_DATE,
    *,
    found_by_search: bool = False,
) -> Judgment:
    note = note.strip()
    grade, digest = _checked(session.campaign, pair, grade, note, shown)
    if seconds is not None and not 0 <= seconds <= LONGEST_SECONDS:
        seconds = None
    claimed_as = claims.remove_claim(session, pair)
    before = _earlier(session, pair)
    # A claimed pair is new work, whatever judgments it had before.
    earlier = None if claimed_as else before
    if before:
        found_by_search = before.found_by_search
    if found_by_search:
        purpose: str = Purpose.REAL
    else:
        purpose = claimed_as or (earlier.purpose if earlier else _unclaimed_purpose(pair))
    if not earlier or earlier.verdict == Verdict.UNDONE:
        _count(session, pair, 1)
        if seconds is not None:
            session.took(seconds)
    judgment = Judgment(
        purpose=purpose,
        verdict=Verdict.CANNOT_JUDGE if grade is None else Verdict.GRADED,
        grade=grade,
        note=note,
        seconds=seconds,
        found_by_search=found_by_search,
        digest=digest,
    )
    return _append(session, pair, judgment)


def undo(session: DeskSession, pair: DeskPair) -> None:
    """Undo a judgment, or "later": the pair is next on the desk again."""
    earlier = _earlier(session, pair)
    if earlier and earlier.verdict != Verdict.UNDONE:
        claims.put_first(session, pair, earlier.purpose, earlier.note)
        _count(session, pair, -1)
        undone = Judgment(
            purpose=earlier.purpose, verdict=Verdict.UNDONE, found_by_search=earlier.found_by_search
        )
        _append(session, pair, undone)
    else:
        claims.move_first(session, pair)


def _checked(
    campaign: Campaign, pair: DeskPair, grade: int | None, note: str, shown: PageVersion
) -> tuple[int | None, str]:
    """The grade on today's scale, and the digest of the text that it is for."""
    rows = select(
        "SELECT value, c.revision, (SELECT digest FROM campaigns_document WHERE campaign_id = c.id "
        f"AND key = %s AND {IS_STORED}) FROM campaigns_campaign c "
        "JOIN campaigns_grade g ON g.campaign_id = c.id JOIN campaigns_topic t "
        "ON t.campaign_id = c.id WHERE t.id = %s AND c.id = %s AND value >= 0",
        *(pair.document, pair.topic_id, campaign.pk),
    )
    if not rows:
        raise Refusal("The campaign has no such topic.")
    scale, revision, digest = sorted(row[0] for row in rows), rows[0][1], rows[0][2] or ""
    if grade is not None and shown.revision is not None and shown.revision != revision:
        grade = as_graded_now(campaign, grade, shown.revision)
    if grade is not None and grade not in scale:
        offered = ", ".join(map(str, scale))
        raise Refusal(f"Grade {grade} is not on the scale. Choose from {offered}.")
    if grade is None and not note:
        raise Refusal("Say why the document cannot be judged.")
    if len(note) > LONGEST_NOTE or "\0" in note:
        raise Refusal(f"A note holds at most {LONGEST_NOTE:,} characters of text. Shorten it.")
    return grade, judged_digest(campaign, pair.document, digest, shown.digest)


def _earlier(session: DeskSession, pair: DeskPair) -> EarlierJudgment | None:
    purposes = claims.purposes(pair)
    rows = select(
        f"SELECT {', '.join(EarlierJudgment._fields)} FROM assessments_judgment "
        "WHERE topic_id = %s AND document = %s AND source_id + 0 = %s AND made_here "
        f"AND purpose IN {places(purposes)} AND {IS_LATEST} ORDER BY id + 0",
        *(pair.topic_id, pair.document, session.source_id, *purposes),
    )
    return EarlierJudgment(*rows[-1]) if rows else None


def _unclaimed_purpose(pair: DeskPair) -> str:
    """A judgment may arrive after its claim was released. A check item must still not count."""
    if pair.training:
        return Purpose.TRAINING
    is_check = select(
        "SELECT 1 FROM assessments_setpair p WHERE topic_id = %s AND document = %s "
        f"AND purpose = 'check' AND {claims.NOT_WANTED}",
        *(pair.topic_id, pair.document),
    )
    return Purpose.CHECK if is_check else Purpose.REAL


def _count(session: DeskSession, pair: DeskPair, change: int) -> None:
    if not pair.training:
        execute(
            "INSERT INTO assessments_topicstate (source_id, topic_id, judged) VALUES (%s, %s, %s) "
            "ON CONFLICT (source_id, topic_id) DO UPDATE "
            "SET judged = assessments_topicstate.judged + excluded.judged",
            *(session.source_id, pair.topic_id, change),
        )


def _append(session: DeskSession, pair: DeskPair, judgment: Judgment) -> Judgment:
    judgment.topic_id, judgment.document = pair.topic_id, pair.document
    judgment.source_id, judgment.made_here = session.source_id, True
    judgment.save()
    if judgment.purpose == Purpose.REAL:
        announce_judged(session.campaign, pair.topic_id, pair.document)
    if not pair.training:
        derive_pairs(session.campaign, pair.topic_id, [pair.document], session.plan)
    return judgment
