"""Turning refusals and errors into pages, fragments and JSON."""

import sys

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.cache import patch_cache_control
from django.utils.deprecation import MiddlewareMixin
from django_htmx.http import HttpResponseClientRedirect
from django_htmx.middleware import HtmxDetails

from campaigns.people.access import SignInRequired
from campaigns.storage.errors import FULL_DISK, UNREACHABLE, is_full_disk, is_unreachable
from poolhouse.web.middleware.expired_forms import ask_to_sign_in
from poolhouse.web.throttle import RateLimited
from poolhouse_core.refusal import Refusal

UNEXPECTED = (
    "The server could not finish this request. Try again; if it continues, the server's log has "
    "the cause."
)


def refused(request: HttpRequest, cause: Refusal | str, status: int = 400) -> HttpResponse:
    response: HttpResponse
    if _is_api(request):
        response = JsonResponse({"detail": str(cause)}, status=status)
    else:
        response = render(request, "refused.html", {"refusal": cause}, status=status)
    if isinstance(cause, RateLimited):
        response.status_code, response["Retry-After"] = 429, cause.seconds
    return response


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if _is_api(request):
        return refused(request, "There is no such route. /api/docs lists them.", 404)
    return render(request, "404.html", status=404)


def server_error(request: HttpRequest) -> HttpResponse:
    """Django's 500 handler. A disk that fills while an upload is read also ends up here."""
    status, cause = 500, UNEXPECTED
    if is_full_disk(sys.exception()):
        status, cause = 507, FULL_DISK
    elif is_unreachable(sys.exception()):
        status, cause = 503, UNREACHABLE
    if _is_api(request):
        return refused(request, cause, status)
    # Without the request, whose user would need the database.
    return HttpResponse(render_to_string("500.html", {"cause": cause}), status=status)


def _is_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")


class RefusalMiddleware(MiddlewareMixin):
    """Turns the refusals that views and actions raise into pages."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, SignInRequired):
            if htmx := HtmxDetails(request):
                # htmx would follow a plain redirect and swap the sign-in page into a fragment.
                page = redirect_to_login(htmx.current_url_abs_path or "/").url
                return HttpResponseClientRedirect(page, status=401)
            return ask_to_sign_in(request)
        if isinstance(error, Refusal):
            return refused(request, error)
        if is_full_disk(error):
            return refused(request, FULL_DISK, 507)
        return None

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        # A page may hold private scores, and Back must not show stale ones.
        if "Cache-Control" not in response:
            patch_cache_control(response, private=True, no_store=True)
        return response
