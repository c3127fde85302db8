"""Explaining a proxy whose HTTPS requests the server cannot tell from plain HTTP."""

import logging

from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.utils.deprecation import MiddlewareMixin

logger = logging.getLogger(__name__)

PROXY_HEADERS = ("X-Forwarded-Proto", "X-Forwarded-For", "X-Real-IP", "Forwarded")
REFUSED = (
    "The server cannot tell that this request came over HTTPS. Its administrator must set "
    "POOLHOUSE_PROXY to the proxy's address, and have the proxy send X-Forwarded-Proto. "
    "The server's log has the details.\n"
)


class RedirectLoopMiddleware(MiddlewareMixin):
    """Stops a redirect to HTTPS that would loop. No header is trusted here."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        to_https = settings.BEHIND_TLS and response.status_code == 301 and not request.is_secure()
        if not to_https or request.headers.get("X-Forwarded-Proto") == "http":
            return response
        cause = _cause(request)
        if cache.add(f"redirect-loop:{hash(cause)}", True, 60):
            logger.warning(cause)
        if any(name in request.headers for name in PROXY_HEADERS):
            return HttpResponseBadRequest(REFUSED, content_type="text/plain")
        # This may be a visitor who came straight to the server's port.
        return response


def _cause(request: HttpRequest) -> str:
    if "X-Forwarded-Proto" not in request.headers:
        return (
            "A request had no X-Forwarded-Proto header, so it counts as plain HTTP. If it came "
            "through your proxy, have the proxy send that header."
        )
    address = request.META.get("REMOTE_ADDR")
    return (
        f"Refused a forwarded request: POOLHOUSE_PROXY is {settings.TRUSTED_PROXY!r}, and it came "
        f"from {address}. If that is your proxy, set POOLHOUSE_PROXY={address} and restart."
    )
