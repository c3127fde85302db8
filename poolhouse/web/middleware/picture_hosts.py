"""A campaign's pages may load pictures from the hosts that its organizers list."""

from csp.middleware import CSPMiddleware, PolicyParts
from django.http import HttpRequest, HttpResponseBase

from campaigns.documents.fields import FieldSettings


class PictureHostsMiddleware(CSPMiddleware):
    def get_policy_parts(
        self, request: HttpRequest, response: HttpResponseBase, report_only: bool = False
    ) -> PolicyParts:
        parts = super().get_policy_parts(request, response, report_only)
        access = getattr(request, "access", None)
        if access and not report_only and (hosts := FieldSettings.of(access.campaign).hosts):
            parts.update = {"img-src": hosts}
        return parts
