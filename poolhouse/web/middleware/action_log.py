"""Logs every change that an organizer makes through a page or the API, so no view can forget."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any
from urllib.parse import unquote, urlsplit

from django.contrib.messages import get_messages
from django.db import connection
from django.forms import BaseForm, BoundField
from django.http import HttpRequest, HttpResponse
from django.urls import Resolver404, ResolverMatch, resolve

from campaigns.log import Writes, log_action
from campaigns.models import Job
from campaigns.people.access import Access, May
from poolhouse.web.forms import EditForm, saved_forms

# Where a page's own name does not say what its form does.
ACTIONS = {
    "people": "Invite someone",
    "releases": "Make a release",
    "preview-upload": "Discard an upload",
    "switch-account": "Activate or deactivate an account",
    "answer-application": "Answer a request to take part",
    "assign": "Change assignments",
    "assignments": "Change the judging plan",
    "assessors": "Free the pairs on a desk",
    "unjudgeable": "Ask someone else",
    "revoke": "Revoke an invitation",
}


class ActionLogMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        forms: list[BaseForm] = []
        token = saved_forms.set(forms)
        with connection.execute_wrapper(writes := Writes()):
            response = self.get_response(request)
        saved_forms.reset(token)
        as_organizer = getattr(request, "authorized_to", None) is May.ORGANIZE
        if as_organizer and writes.seen and _succeeded(request, response):
            access: Access = vars(request)["access"]
            action, detail = _describe(request, response, forms)
            log_action(
                campaign=access.campaign, actor=str(access.visitor), action=action, detail=detail
            )
        return response


def _succeeded(request: HttpRequest, response: HttpResponse) -> bool:
    if request.method in ("GET", "HEAD", "OPTIONS") or response.status_code >= 400:
        return False
    # A page answers a good form with a redirect, and a bad one with the form again.
    whole_page = (
        "text/html" in response.get("Content-Type", "") and "HX-Request" not in request.headers
    )
    return response.status_code != 200 or not whole_page


def _describe(
    request: HttpRequest, response: HttpResponse, forms: list[BaseForm]
) -> tuple[str, str]:
    """What was done, and its details in the words of the page."""
    job = _job_started(response)
    entered = [
        f"{field.label}: {_shown(field)}"
        for form in forms
        for field in form.visible_fields()
        if (field.name in form.changed_data if isinstance(form, EditForm) else field.data)
    ]
    if job and not entered:
        entered = [name for _, name, _ in job.uploads[:5]] or [job.arguments.get("name", "")]
    detail = " ".join([*_messages(request), "; ".join(entered)]).strip()
    match: ResolverMatch = vars(request)["resolver_match"]
    if match.namespace == "api":
        return f"API: {request.method} {request.path}", ", ".join(map(str, request.FILES.values()))
    name = match.url_name or ""
    if job and name == "cancel-job":
        return "Cancel a job", job.title
    return job.title if job else ACTIONS.get(name, name.replace("-", " ").capitalize()), detail


def _job_started(response: HttpResponse) -> Job | None:
    with suppress(Resolver404):
        target = resolve(unquote(urlsplit(response.get("Location", "")).path))
        if target.url_name == "job":
            return Job.objects.filter(pk=target.kwargs["job_id"]).first()
    return None


def _messages(request: HttpRequest) -> list[str]:
    storage: Any = get_messages(request)
    shown_already, texts = storage.used, list(map(str, storage))
    # Reading them here must not keep them from the next page.
    storage.used = shown_already
    return texts


def _shown(field: BoundField) -> str:
    value = field.data
    if isinstance(value, bool):
        return "yes" if value else "no"
    names = {str(key): str(name) for key, name in getattr(field.field, "choices", ())}
    values = map(str, value if isinstance(value, list) else [value or ""])
    return ", ".join(names.get(each, each) for each in values)[:120] or "none"
