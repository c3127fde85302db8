"""Limits on the size and the rate of requests."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from poolhouse.web.middleware.refusals import refused
from poolhouse.web.throttle import RateLimited, throttle


class LimitsMiddleware(MiddlewareMixin):
    """Refuses before any view, and before the CSRF check reads the body."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        # By account where there is one, so that users behind one address each get the limit.
        who = request.user.pk or request.META.get("REMOTE_ADDR")
        try:
            throttle("requests per minute", who, most=settings.REQUESTS_A_MINUTE, seconds=60)
        except RateLimited as refusal:
            return refused(request, refusal)
        length = request.META.get("CONTENT_LENGTH") or "0"
        if length.isdecimal() and int(length) > settings.MAX_UPLOAD_BYTES:
            cause = (
                f"An upload can be at most {settings.MAX_UPLOAD_BYTES:,} bytes. Compress the "
                "files, send fewer at once, or raise POOLHOUSE_MAX_UPLOAD_BYTES."
            )
            return refused(request, cause, 413)
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return refused(request, "The URL contains a NUL character. Remove it.")
        return None
