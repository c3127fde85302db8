"""Carrying out what an assessor did, once and in order, and dealing what comes next."""

import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from django.db import connection

from assessments.desk import claims
from assessments.desk.next_pairs import claim_next, count_elsewhere, move_on
from assessments.desk.session import DeskSession, PairTokens, now_in_milliseconds, start_session
from assessments.judgments.record import LONGEST_NOTE, LONGEST_RECEIPT, PageVersion, record, undo
from assessments.models import Desk, TopicState
from assessments.queue.adaptive import Supply, supplier
from campaigns.models import Campaign, User
from campaigns.storage.database import writing
from poolhouse_core.refusal import Refusal

T = TypeVar("T")
Save = tuple[Callable[[], Any], Future[Any]]
_turn = threading.Condition()
_waiting: dict[int, list[Save]] = {}
_committing: set[int] = set()

LONGEST_TERMS = 500
# A plain form cannot tell reading from lunch; past this it is taken for lunch.
LONGEST_READ_SECONDS = 600
# The fields of one of the desk's forms: id, card and do, and whatever else that deed needs.
Action = Mapping[str, str]


# Letting desks that save at the same moment share one commit.
# Waiting for the disk takes longer than all else in a save, and only one writer can do it at a
# time. So whoever arrives during a commit is carried out in the next, by the first of them.


def committed(campaign: Campaign, action: Callable[[], T]) -> T:
    """The action's result, once what it wrote is on disk.

    It may run in another thread, and again after being rolled back.
    """
    if connection.in_atomic_block:
        with writing(campaign):
            return action()
    future: Future[T] = Future()
    with _turn:
        _waiting.setdefault(campaign.pk, []).append((action, future))
        _turn.wait_for(lambda: future.done() or campaign.pk not in _committing)
        if future.done():
            return future.result()
        _committing.add(campaign.pk)
        jobs = _waiting.pop(campaign.pk)
    try:
        _commit_together(campaign, jobs)
    finally:
        with _turn:
            _committing.remove(campaign.pk)
            _turn.notify_all()
    return future.result()


def _commit_together(campaign: Campaign, jobs: list[Save]) -> None:
    try:
        with writing(campaign):
            results = [action() for action, _ in jobs]
    except Exception as error:
        # Failures are rare, so doing the others' work again is cheaper than a savepoint for each.
        if len(jobs) == 1:
            jobs[0][1].set_exception(error)
        else:
            for job in jobs:
                _commit_together(campaign, [job])
    else:
        for (_, future), result in zip(jobs, results, strict=True):
            future.set_result(result)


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
    """An act that is refused does not stop those after it."""
    supply = supplier(campaign) if batch_size else None
    outcome = committed(
        campaign, partial(_apply_and_refill, campaign, user, actions, batch_size, supply)
    )
    if actions and batch_size and not outcome.batch:
        # Only now have the receivers of `judged` had their chance to pool more of this topic.
        refusals = outcome.refusals
        outcome = committed(
            campaign, partial(_apply_and_refill, campaign, user, (), batch_size, supply)
        )
        outcome.refusals = refusals
    return outcome


def open_desk(*, campaign: Campaign, user: User) -> DeskUpdate:
    supply = supplier(campaign)
    with writing(campaign):
        outcome = DeskUpdate(start_session(campaign, user))
        count_elsewhere(outcome.session)
        _refill(outcome, 1, supply, may_move=True)
    return outcome


def leave_desk(*, campaign: Campaign, user: User, seen: int) -> None:
    """Let colleagues have the hand if they run out, unless a page has been in touch since."""
    with writing(campaign):
        Desk.objects.filter(source__campaign=campaign, source__user=user, seen=seen).update(seen=0)


def _apply_and_refill(
    campaign: Campaign,
    user: User,
    actions: Sequence[Action],
    batch_size: int,
    supply: Supply | None,
) -> DeskUpdate:
    outcome = DeskUpdate(start_session(campaign, user))
    for action in actions:
        try:
            _carry_out_once(outcome.session, action)
        except Refusal as refusal:
            outcome.refusals.append(str(refusal))
    _refill(outcome, batch_size, supply, may_move=not actions)
    return outcome


def _refill(outcome: DeskUpdate, batch_size: int, supply: Supply | None, *, may_move: bool) -> None:
    session = outcome.session
    if supply:
        outcome.growing = True
        supply(session)
    outcome.claimed = claims.on_desk(session)
    in_batch = len(outcome.batch)
    # Dealing several pairs costs hardly more than dealing one.
    if batch_size and in_batch <= batch_size // 2:
        if not claim_next(session, batch_size - in_batch) and may_move and not in_batch:
            move_on(session, batch_size)
        outcome.claimed = claims.on_desk(session)
    # An empty desk asks every few seconds, and must not cost a write each time.
    if outcome.claimed or not may_move:
        session.save()


def _carry_out_once(session: DeskSession, action: Action) -> None:
    kind, _, detail = action.get("do", "").partition(":")
    # One plain form may be sent again with another button, after Back.
    receipt = f"{action['id']} {kind}"[:LONGEST_RECEIPT] if action.get("id") else ""
    try:
        if session.first_time(receipt):
            _carry_out(session, action, kind, detail)
    except Refusal:
        session.forget(receipt)
        raise


def _carry_out(session: DeskSession, action: Action, kind: str, detail: str) -> None:
    """Nothing is rolled back on a refusal, so each deed refuses before it writes."""
    # A plain form names the card on show, and its Undo button the card before.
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
