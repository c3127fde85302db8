"""Logs every change that an organizer makes through a page or the API, so no view can forget."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any
from urllib.parse import unquote, urlsplit

from django.contrib.messages import get_messages
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.urls import Resolver404, ResolverMatch, resolve

from campaigns.access import Access, May
from campaigns.log import Writes, log_action
from campaigns.models import Job

# Where a page's own name does not say what its form does.
DEEDS = {"people": "invite", "releases": "make a release", "preview-upload": "discard an upload"}
NEVER_LOGGED = ("csrf", "password", "_FORMS", "draft")


class ActionLogMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        with connection.execute_wrapper(writes := Writes()):
            response = self.get_response(request)
        as_organizer = getattr(request, "authorized_to", None) is May.ORGANIZE
        # A password-reset link is signed and not stored, but waits in the session to be shown.
        changed = writes.seen or request.session.modified
        if as_organizer and changed and _went_through(request, response):
            access: Access = vars(request)["access"]
            action, detail = _describe(request, response)
            log_action(
                campaign=access.campaign, actor=str(access.visitor), action=action, detail=detail
            )
        return response


def _went_through(request: HttpRequest, response: HttpResponse) -> bool:
    if request.method in ("GET", "HEAD", "OPTIONS") or response.status_code >= 400:
        return False
    # A page answers a good form with a redirect, and a bad one with the form again.
    whole_page = (
        "text/html" in response.get("Content-Type", "") and "HX-Request" not in request.headers
    )
    return response.status_code != 200 or not whole_page


def _describe(request: HttpRequest, response: HttpResponse) -> tuple[str, str]:
    if job := _job_started(response):
        return job.title, _listed((name, [value]) for name, value in job.arguments.items())
    sent = _listed([*request.POST.lists(), *request.FILES.lists()])
    detail = " ".join([*_messages(request), sent]).strip() or request.path
    match: ResolverMatch = vars(request)["resolver_match"]
    if match.namespace == "api":
        return f"API: {request.method} {request.path}", detail
    name = match.url_name or ""
    return DEEDS.get(name, name).replace("-", " ").capitalize(), detail


def _job_started(response: HttpResponse) -> Job | None:
    with suppress(Resolver404):
        target = resolve(unquote(urlsplit(response.get("Location", "")).path))
        if target.url_name == "job":
            return Job.objects.filter(pk=target.kwargs["job_id"]).first()
    return None


def _messages(request: HttpRequest) -> list[str]:
    storage: Any = get_messages(request)
    shown_already, said = storage.used, list(map(str, storage))
    # Reading them here must not keep them from the next page.
    storage.used = shown_already
    return said


def _listed(fields: Iterable[tuple[str, list[Any]]]) -> str:
    return "; ".join(
        f"{name}: {', '.join(map(str, values))[:120]}"
        for name, values in fields
        if any(values) and not any(word in name for word in NEVER_LOGGED)
    )
