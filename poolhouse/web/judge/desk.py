import json
import secrets
from collections.abc import Collection
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST

from assessments.desk.actions import Action, DeskUpdate, apply_actions, leave_desk, open_desk
from assessments.desk.display import (
    REASONS,
    desk_progress,
    document_cards,
    grade_buttons,
    last_saved,
    topic_panels,
)
from assessments.desk.session import PairTokens, now_in_milliseconds
from assessments.queue.progress import tallied
from campaigns.people.access import Access, May
from poolhouse.web.access import authorize
from poolhouse.web.forms import refuse_and_keep_typed
from poolhouse_core.refusal import Refusal

HAND_SIZE = 12
MOST_ACTS = 200
UNDO_STEPS = 30


def show_desk(request: HttpRequest, slug: str) -> HttpResponse:
    """The desk as plain forms. Its script then takes over, through `sync_desk`."""
    access = authorize(request, slug, May.JUDGE)
    if request.method == "POST":
        carry_out_form(request, access)
        return redirect("desk", slug)
    outcome = open_desk(campaign=access.campaign, user=access.user)
    context = _fragments(outcome, most_cards=1) | form_context(access)
    return render(request, "judge/desk.html", context)


@require_POST
def sync_desk(request: HttpRequest, slug: str) -> HttpResponse:
    """Take the page's unsent acts, and answer with the cards that it lacks."""
    access = authorize(request, slug, May.JUDGE)
    sent = request.POST
    if sent.get("assessor") != str(access.user.pk):
        # Someone else has signed in on this browser. The acts wait for their owner.
        return HttpResponse(status=401)
    acts = _read_acts(sent.get("acts", "[]"))
    size = 0 if "leaving" in sent else HAND_SIZE
    if not size and not acts:
        seen = sent["leaving"]
        if seen.isdecimal() and len(seen) < 18:
            leave_desk(campaign=access.campaign, user=access.user, seen=int(seen))
        return HttpResponse(status=204)
    outcome = apply_actions(campaign=access.campaign, user=access.user, acts=acts, hand_size=size)
    context = _fragments(
        outcome,
        most_cards=size,
        cards_there=sent.get("cards", "").split(),
        briefs_there=sent.get("briefs", "").split(),
        undo_steps=UNDO_STEPS if sent.get("history") else 1,
    )
    context |= {"campaign": access.campaign, "may": access.may, "reply": True}
    reply = render_to_string("judge/reply.html", context)
    # The page forgets an act only on seeing this, which no proxy's error page will carry.
    return HttpResponse(reply, headers={"Desk-Received": str(len(acts))})


def carry_out_form(request: HttpRequest, access: Access) -> bool:
    """Whether the act of a plain form was saved. If not, a message says why."""
    act = _cleaned({name: request.POST[name] for name in request.POST})
    outcome = apply_actions(campaign=access.campaign, user=access.user, acts=[act], hand_size=0)
    for refusal in outcome.refusals:
        refuse_and_keep_typed(request, refusal)
    return not outcome.refusals


def form_context(access: Access) -> dict[str, Any]:
    buttons = grade_buttons(access.campaign)
    return {
        "buttons": buttons,
        "grades_defined": any(button.grade.definition for button in buttons),
        "reasons": REASONS,
        "form_id": secrets.token_hex(12),
        "now": now_in_milliseconds(),
        "csrf_cookie": settings.CSRF_COOKIE_NAME,
    }


def _fragments(
    outcome: DeskUpdate,
    *,
    most_cards: int,
    cards_there: Collection[str] = (),
    briefs_there: Collection[str] = (),
    undo_steps: int = 1,
) -> dict[str, Any]:
    sitting = outcome.sitting
    tickets = PairTokens(sitting.campaign, sitting.user)
    hand = {tickets.issue(held.card): held for held in outcome.hand}
    lacking = [held for ticket, held in hand.items() if ticket not in cards_there][:most_cards]
    briefs = topic_panels(sitting, {held.card.topic_id for held in lacking}) if lacking else {}
    return {
        "hand": " ".join(hand),
        "faces": document_cards(sitting, lacking, briefs) if lacking else [],
        "briefs": [brief for brief in briefs.values() if brief.version not in briefs_there],
        "standing": desk_progress(sitting, outcome.held),
        "saved": last_saved(sitting, undo_steps),
        "growing": outcome.growing,
        "seen": sitting.seen,
        "refusals": outcome.refusals,
        "summary": None if hand else tallied(sitting.campaign),
    }


def _read_acts(sent: str) -> list[Action]:
    try:
        acts = json.loads(sent)
    except (ValueError, RecursionError):
        acts = None
    if not isinstance(acts, list) or not all(isinstance(act, dict) for act in acts):
        raise Refusal("The desk sent something that is not a list of judgments. Reload the page.")
    if len(acts) > MOST_ACTS:
        raise Refusal(f"Send at most {MOST_ACTS} judgments at a time.")
    return [_cleaned(act) for act in acts]


def _cleaned(act: dict[str, Any]) -> Action:
    """Pasted text may hold what no database stores, and that must not cost the judgment."""
    return {
        name: str(value).replace("\0", "").replace("\r\n", "\n").encode(errors="replace").decode()
        for name, value in act.items()
    }
