"""Applying an assessor's actions, once and in order, and claiming their next pairs."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from assessments.desk import claims
from assessments.desk.next_pairs import claim_next, count_elsewhere, move_on
from assessments.desk.session import DeskSession, PairTokens, now_in_milliseconds, start_session
from assessments.judgments.record import LONGEST_NOTE, LONGEST_RECEIPT, PageVersion, record, undo
from assessments.models import Desk, TopicState
from assessments.queue.adaptive import Supply, supplier
from campaigns.models import Campaign, User
from campaigns.storage.database import writing
from campaigns.storage.group_commit import commit_in_group
from poolhouse_core.refusal import Refusal

LONGEST_TERMS = 500
# Without a script, reading cannot be told from a break. A longer time is not recorded.
LONGEST_READ_SECONDS = 600
# The fields of one of the desk's forms: id, pair and do, and whatever else that action needs.
Action = Mapping[str, str]


@dataclass
class DeskUpdate:
    session: DeskSession
    claimed: list[claims.ClaimedPair] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)
    # An adaptive pool is chosen as the judging goes, so nobody knows how much of a topic is left.
    growing: bool = False

    @property
    def batch(self) -> list[claims.ClaimedPair]:
        return [claimed for claimed in self.claimed if not claimed.waiting]


def apply_actions(
    *, campaign: Campaign, user: User, actions: Sequence[Action] = (), batch_size: int = 1
) -> DeskUpdate:
    """An action that is refused does not stop those after it."""
    supply = supplier(campaign) if batch_size else None
    update = commit_in_group(
        campaign, partial(_apply_and_refill, campaign, user, actions, batch_size, supply)
    )
    if actions and batch_size and not update.batch:
        # The receivers of `judged` run after the commit, and may have pooled more of this topic.
        refusals = update.refusals
        update = commit_in_group(
            campaign, partial(_apply_and_refill, campaign, user, (), batch_size, supply)
        )
        update.refusals = refusals
    return update


def open_desk(*, campaign: Campaign, user: User) -> DeskUpdate:
    supply = supplier(campaign)
    with writing(campaign):
        update = DeskUpdate(start_session(campaign, user))
        count_elsewhere(update.session)
        _refill(update, 1, supply, may_move=True)
    return update


def leave_desk(*, campaign: Campaign, user: User, seen: int) -> None:
    """Let colleagues take these claims if they run out, unless the desk has synced since."""
    with writing(campaign):
        Desk.objects.filter(source__campaign=campaign, source__user=user, seen=seen).update(seen=0)


def _apply_and_refill(
    campaign: Campaign,
    user: User,
    actions: Sequence[Action],
    batch_size: int,
    supply: Supply | None,
) -> DeskUpdate:
    update = DeskUpdate(start_session(campaign, user))
    for action in actions:
        try:
            _apply_once(update.session, action)
        except Refusal as refusal:
            update.refusals.append(str(refusal))
    _refill(update, batch_size, supply, may_move=not actions)
    return update


def _refill(update: DeskUpdate, batch_size: int, supply: Supply | None, *, may_move: bool) -> None:
    session = update.session
    if supply:
        update.growing = True
        supply(session)
    update.claimed = claims.on_desk(session)
    in_batch = len(update.batch)
    # Claiming several pairs costs hardly more than claiming one.
    if batch_size and in_batch <= batch_size // 2:
        if not claim_next(session, batch_size - in_batch) and may_move and not in_batch:
            move_on(session, batch_size)
        update.claimed = claims.on_desk(session)
    # An empty desk asks every few seconds, and must not cost a write each time.
    if update.claimed or not may_move:
        session.save()


def _apply_once(session: DeskSession, action: Action) -> None:
    kind, _, detail = action.get("do", "").partition(":")
    # One plain form may be sent again with another button, after Back.
    receipt = f"{action['id']} {kind}"[:LONGEST_RECEIPT] if action.get("id") else ""
    try:
        if session.first_time(receipt):
            _apply(session, action, kind, detail)
    except Refusal:
        session.forget(receipt)
        raise


def _apply(session: DeskSession, action: Action, kind: str, detail: str) -> None:
    """Nothing is rolled back on a refusal, so each action refuses before it writes."""
    # A plain form names the pair on show, and its Undo button the pair before.
    token = detail if kind == "undo" and detail else action.get("pair", "")
    pair = PairTokens(session.campaign, session.user).read(token)
    note = action.get("note", "")
    try:
        match kind:
            case "undo":
                undo(session, pair)
            case "later":
                claims.put_off(session, pair, note[:LONGEST_NOTE])
            case "notes":
                _keep_notes(session, pair.topic_id, action)
            case "cannot":
                why = f"{detail or action.get('reason', '')}\n{note}"
                record(session, pair, None, why, _seconds(action), PageVersion.of(action))
            case _ if kind.isdecimal() and len(kind) < 12:
                record(session, pair, int(kind), note, _seconds(action), PageVersion.of(action))
            case _:
                raise Refusal("No grade was chosen.")
    except Refusal as refusal:
        raise Refusal(f"Document {pair.document} was not saved. {refusal}") from refusal


def _keep_notes(session: DeskSession, topic_id: int, action: Action) -> None:
    kept = {
        "notes": action.get("notes", "")[:LONGEST_NOTE],
        "terms": action.get("terms", "")[:LONGEST_TERMS],
    }
    TopicState.objects.update_or_create(
        source_id=session.source_id, topic_id=topic_id, defaults=kept
    )


def _seconds(action: Action) -> float | None:
    with suppress(KeyError, ValueError):
        if "seconds" in action:
            return float(action["seconds"])
        since = (now_in_milliseconds() - float(action["shown"])) / 1000
        return round(since, 2) if since <= LONGEST_READ_SECONDS else None
    return None
