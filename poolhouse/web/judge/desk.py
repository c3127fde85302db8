"""The judging desk: its page, and the endpoint with which it syncs."""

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
    grade_buttons,
    last_saved,
    shown_documents,
    topic_panels,
)
from assessments.desk.session import PairTokens, now_in_milliseconds
from assessments.queue.progress import tallied
from campaigns.people.access import Access, May
from poolhouse.web.access import authorize
from poolhouse.web.forms import refuse_and_keep_typed
from poolhouse_core.refusal import Refusal

BATCH_SIZE = 12
MAX_ACTIONS = 200
UNDO_STEPS = 30


def show_desk(request: HttpRequest, slug: str) -> HttpResponse:
    """The desk as plain forms. Its script then takes over, through `sync_desk`."""
    access = authorize(request, slug, May.JUDGE)
    if request.method == "POST":
        carry_out_form(request, access)
        return redirect("desk", slug)
    update = open_desk(campaign=access.campaign, user=access.user)
    context = _fragments(update, max_documents=1) | form_context(access)
    return render(request, "judge/desk.html", context)


@require_POST
def sync_desk(request: HttpRequest, slug: str) -> HttpResponse:
    """Take the page's unsent actions, and answer with the pairs that it lacks."""
    access = authorize(request, slug, May.JUDGE)
    sent = request.POST
    if sent.get("assessor") != str(access.user.pk):
        # Someone else has signed in on this browser. The actions wait for their owner.
        return HttpResponse(status=401)
    actions = _read_actions(sent.get("actions", "[]"))
    size = 0 if "leaving" in sent else BATCH_SIZE
    if not size and not actions:
        seen = sent["leaving"]
        if seen.isdecimal() and len(seen) < 18:
            leave_desk(campaign=access.campaign, user=access.user, seen=int(seen))
        return HttpResponse(status=204)
    update = apply_actions(
        campaign=access.campaign, user=access.user, actions=actions, batch_size=size
    )
    context = _fragments(
        update,
        max_documents=size,
        pairs_loaded=sent.get("pairs", "").split(),
        panels_loaded=sent.get("panels", "").split(),
        undo_steps=UNDO_STEPS if sent.get("history") else 1,
    )
    context |= {"campaign": access.campaign, "may": access.may, "reply": True}
    reply = render_to_string("judge/reply.html", context)
    # The page forgets an action only on seeing this, which no proxy's error page will carry.
    return HttpResponse(reply, headers={"Desk-Received": str(len(actions))})


def carry_out_form(request: HttpRequest, access: Access) -> bool:
    """Whether the action of a plain form was saved. If not, a message says why."""
    action = _cleaned({name: request.POST[name] for name in request.POST})
    update = apply_actions(
        campaign=access.campaign, user=access.user, actions=[action], batch_size=0
    )
    for refusal in update.refusals:
        refuse_and_keep_typed(request, refusal)
    return not update.refusals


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
    update: DeskUpdate,
    *,
    max_documents: int,
    pairs_loaded: Collection[str] = (),
    panels_loaded: Collection[str] = (),
    undo_steps: int = 1,
) -> dict[str, Any]:
    session = update.session
    tokens = PairTokens(session.campaign, session.user)
    batch = {tokens.issue(claimed.pair): claimed for claimed in update.batch}
    lacking = [claimed for token, claimed in batch.items() if token not in pairs_loaded][
        :max_documents
    ]
    panels = (
        topic_panels(session, {claimed.pair.topic_id for claimed in lacking}) if lacking else {}
    )
    return {
        "batch": " ".join(batch),
        "documents": shown_documents(session, lacking, panels) if lacking else [],
        "panels": [panel for panel in panels.values() if panel.version not in panels_loaded],
        "progress": desk_progress(session, update.claimed),
        "saved": last_saved(session, undo_steps),
        "growing": update.growing,
        "seen": session.seen,
        "refusals": update.refusals,
        "summary": None if batch else tallied(session.campaign),
    }


def _read_actions(sent: str) -> list[Action]:
    try:
        actions = json.loads(sent)
    except (ValueError, RecursionError):
        actions = None
    if not isinstance(actions, list) or not all(isinstance(action, dict) for action in actions):
        raise Refusal("The desk sent something that is not a list of judgments. Reload the page.")
    if len(actions) > MAX_ACTIONS:
        raise Refusal(f"Send at most {MAX_ACTIONS} judgments at a time.")
    return [_cleaned(action) for action in actions]


def _cleaned(action: dict[str, Any]) -> Action:
    """Pasted text may hold what no database stores, and that must not cost the judgment."""
    return {
        name: str(value).replace("\0", "").replace("\r\n", "\n").encode(errors="replace").decode()
        for name, value in action.items()
    }
