"""Carrying out what an assessor did, once and in order, and dealing what comes next."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from assessments.adaptive import Supply, supplier
from assessments.desk import claims
from assessments.desk.dealing import deal
from assessments.desk.group_commit import committed
from assessments.desk.moving import count_elsewhere, move_on
from assessments.desk.sitting import Sitting, now_in_milliseconds, sit_down
from assessments.desk.tickets import Tickets
from assessments.judge import LONGEST_NOTE, LONGEST_RECEIPT, Shown, record, take_back
from assessments.models import Desk, Seat
from campaigns.database import writing
from campaigns.models import Campaign, User
from campaigns.refusal import Refusal

LONGEST_TERMS = 500
# A plain form cannot tell reading from lunch; past this it is taken for lunch.
LONGEST_READ_SECONDS = 600

# The fields of one of the desk's forms: id, card and do, and whatever else that deed needs.
Act = Mapping[str, str]


@dataclass
class Outcome:
    sitting: Sitting
    held: list[claims.Held] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)
    # An adaptive pool is chosen as the judging goes, so nobody knows how much of a topic is left.
    growing: bool = False

    @property
    def hand(self) -> list[claims.Held]:
        return [held for held in self.held if not held.waiting]


def work(
    *, campaign: Campaign, user: User, acts: Sequence[Act] = (), hand_size: int = 1
) -> Outcome:
    """An act that is refused does not stop those after it."""
    supply = supplier(campaign) if hand_size else None
    outcome = committed(campaign, partial(_turn, campaign, user, acts, hand_size, supply))
    if acts and hand_size and not outcome.hand:
        # Only now have the receivers of `judged` had their chance to pool more of this topic.
        refusals = outcome.refusals
        outcome = committed(campaign, partial(_turn, campaign, user, (), hand_size, supply))
        outcome.refusals = refusals
    return outcome


def open_desk(*, campaign: Campaign, user: User) -> Outcome:
    supply = supplier(campaign)
    with writing(campaign):
        outcome = Outcome(sit_down(campaign, user))
        count_elsewhere(outcome.sitting)
        _fill(outcome, 1, supply, may_move=True)
    return outcome


def leave_desk(*, campaign: Campaign, user: User, seen: int) -> None:
    """Let colleagues have the hand if they run out, unless a page has been in touch since."""
    with writing(campaign):
        Desk.objects.filter(source__campaign=campaign, source__user=user, seen=seen).update(seen=0)


def _turn(
    campaign: Campaign, user: User, acts: Sequence[Act], hand_size: int, supply: Supply | None
) -> Outcome:
    outcome = Outcome(sit_down(campaign, user))
    for act in acts:
        try:
            _carry_out_once(outcome.sitting, act)
        except Refusal as refusal:
            outcome.refusals.append(str(refusal))
    _fill(outcome, hand_size, supply, may_move=not acts)
    return outcome


def _fill(outcome: Outcome, hand_size: int, supply: Supply | None, *, may_move: bool) -> None:
    sitting = outcome.sitting
    if supply:
        outcome.growing = True
        supply(sitting)
    outcome.held = claims.on_desk(sitting)
    in_hand = len(outcome.hand)
    # Dealing several pairs costs hardly more than dealing one.
    if hand_size and in_hand <= hand_size // 2:
        if not deal(sitting, hand_size - in_hand) and may_move and not in_hand:
            move_on(sitting, hand_size)
        outcome.held = claims.on_desk(sitting)
    # An empty desk asks every few seconds, and must not cost a write each time.
    if outcome.held or not may_move:
        sitting.save()


def _carry_out_once(sitting: Sitting, act: Act) -> None:
    deed, _, detail = act.get("do", "").partition(":")
    # One plain form may be sent again with another button, after Back.
    receipt = f"{act['id']} {deed}"[:LONGEST_RECEIPT] if act.get("id") else ""
    try:
        if sitting.first_time(receipt):
            _carry_out(sitting, act, deed, detail)
    except Refusal:
        sitting.forget(receipt)
        raise


def _carry_out(sitting: Sitting, act: Act, deed: str, detail: str) -> None:
    """Nothing is rolled back on a refusal, so each deed refuses before it writes."""
    # A plain form names the card on show, and its Undo button the card before.
    ticket = detail if deed == "undo" and detail else act.get("card", "")
    card = Tickets(sitting.campaign, sitting.user).read(ticket)
    note = act.get("note", "")
    try:
        match deed:
            case "undo":
                take_back(sitting, card)
            case "later":
                claims.put_off(sitting, card, note[:LONGEST_NOTE])
            case "notes":
                _keep_notes(sitting, card.topic_id, act)
            case "cannot":
                why = f"{detail or act.get('reason', '')}\n{note}"
                record(sitting, card, None, why, _seconds(act), Shown.of(act))
            case _ if deed.isdecimal() and len(deed) < 12:
                record(sitting, card, int(deed), note, _seconds(act), Shown.of(act))
            case _:
                raise Refusal("No grade was chosen.")
    except Refusal as refusal:
        raise Refusal(f"Document {card.document} was not saved. {refusal}") from refusal


def _keep_notes(sitting: Sitting, topic_id: int, act: Act) -> None:
    kept = {
        "notes": act.get("notes", "")[:LONGEST_NOTE],
        "terms": act.get("terms", "")[:LONGEST_TERMS],
    }
    Seat.objects.update_or_create(source_id=sitting.source_id, topic_id=topic_id, defaults=kept)


def _seconds(act: Act) -> float | None:
    with suppress(KeyError, ValueError):
        if "seconds" in act:
            return float(act["seconds"])
        since = (now_in_milliseconds() - float(act["shown"])) / 1000
        return round(since, 2) if since <= LONGEST_READ_SECONDS else None
    return None
