"""A form that is sent twice is carried out once.

Django masks the CSRF token anew for each page that it renders, so the token tells one page from
another, and no form needs a field of its own for this.
"""

import time
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.db import DatabaseError
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.deprecation import MiddlewareMixin

from poolhouse.models import Submission
from poolhouse.web.middleware.refusals import refused

# The desk's script sends the cookie's shorter token, and detects repeats by receipt.
MASKED_TOKEN_LENGTH = 64
ANSWER_KEPT, LONGEST_REQUEST = timedelta(minutes=1), timedelta(minutes=10)
LONGEST_WAIT_SECONDS, POLL_SECONDS = 60, 0.05
STILL_BUSY = (
    "This form was sent twice, and the first is still being processed. Do not send it again."
)


class DoubleClickMiddleware(MiddlewareMixin):
    """Listed before the sessions' middleware, so that a repeated sign-up gets its cookies too."""

    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponse | None:
        if request.method != "POST" or request.path.startswith("/api/"):
            return None
        token = request.POST.get("csrfmiddlewaretoken", "")
        if len(token) != MASKED_TOKEN_LENGTH:
            return None
        files = [
            (name, file.name, file.size) for name, each in request.FILES.lists() for file in each
        ]
        page = _keyed_hash(token)
        content = _keyed_hash(repr((request.get_full_path(), list(request.POST.lists()), files)))
        deadline = time.monotonic() + LONGEST_WAIT_SECONDS
        while time.monotonic() < deadline:
            first, is_new = _claim(page, content)
            if is_new:
                vars(request)["submission"] = Submission.objects.filter(page=page, content=content)
                return None
            if first.answer:
                return _repeat(first.answer)
            time.sleep(POLL_SECONDS)
        return refused(request, STILL_BUSY, 409)

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        submission = vars(request).get("submission")
        # A page answers a form that it has carried out with a redirect.
        if submission is not None:
            # The work is done even if recording that fails, as on a full disk.
            with suppress(DatabaseError):
                if isinstance(response, HttpResponseRedirect):
                    cookies = [cookie.OutputString() for cookie in response.cookies.values()]
                    answer = {"location": response.url, "cookies": cookies}
                    submission.update(answer=answer, touched=timezone.now())
                else:
                    submission.delete()
        return response


def _claim(page: str, content: str) -> tuple[Submission, bool]:
    now = timezone.now()
    answered = Q(answer__isnull=False, touched__lt=now - ANSWER_KEPT)
    superseded = Q(page=page) & ~Q(content=content)
    Submission.objects.filter(answered | superseded | Q(touched__lt=now - LONGEST_REQUEST)).delete()
    return Submission.objects.get_or_create(page=page, defaults={"content": content})


def _repeat(answer: dict[str, Any]) -> HttpResponse:
    response = HttpResponseRedirect(answer["location"])
    for cookie in answer["cookies"]:
        response.cookies.load(cookie)
    return response


def _keyed_hash(text: str) -> str:
    """What was sent may hold a password."""
    return salted_hmac(
        "poolhouse.web.middleware.double_clicks", text, algorithm="sha256"
    ).hexdigest()
