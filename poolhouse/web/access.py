"""Every view starts with `authorize`."""

from typing import Any

from django.conf import settings
from django.http import Http404, HttpRequest

from campaigns.models import Campaign, User
from campaigns.people.access import Access, May, SignInRequired, access_for
from campaigns.storage.sql import instances


def authorize(request: HttpRequest, slug: str, action: May) -> Access:
    """The visitor's access to the campaign. A private campaign looks like a missing one."""
    campaign = next(iter(instances(Campaign, "slug = %s", slug)), None)
    if campaign and (access := access_for(campaign, request.user)).allows(action):
        # For the page's header, and for the log of organizers' actions.
        vars(request).update(access=access, authorized_to=action)
        return access
    if request.user.is_authenticated:
        raise Http404
    raise SignInRequired


def signed_in_user(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise SignInRequired
    return request.user


def page_context(request: HttpRequest) -> dict[str, Any]:
    """Gives every authorized page `campaign` and `may`."""
    access: Access | None = getattr(request, "access", None)
    shown = {"campaign": access.campaign, "may": access.may} if access else {}
    site = {
        "demo": settings.DEMO,
        "sends_mail": settings.SENDS_MAIL,
        "max_upload_bytes": settings.MAX_UPLOAD_BYTES,
        "typed": getattr(request, "session", {}).pop("typed", None),
    }
    return site | shown
