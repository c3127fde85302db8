"""A form that is sent after its session has ended is offered again, with its values."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

PREFIX = "sign-in"


class SignInAndSendMiddleware(MiddlewareMixin):
    """Signs in whoever sends such a form again, and passes it to its view as it first was."""

    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponse | None:
        if request.method != "POST" or request.path.startswith("/api/"):
            return None
        if f"{PREFIX}-username" not in request.POST:
            return None
        form = AuthenticationForm(request, request.POST, prefix=PREFIX, label_suffix="")
        if not form.is_valid():
            return _offer_again(request, form)
        login(request, form.get_user())
        fields = request.POST.copy()
        for field in form:
            del fields[field.html_name]
        request.POST = fields  # type: ignore[assignment]
        return None


def ask_to_sign_in(request: HttpRequest) -> HttpResponse:
    if (
        request.method == "POST"
        and "csrfmiddlewaretoken" in request.POST
        and not _has_secrets(request)
    ):
        return _offer_again(request, AuthenticationForm(request, prefix=PREFIX, label_suffix=""))
    if request.method == "POST":
        messages.error(
            request, "You were signed out, so that was not saved. Sign in and repeat it."
        )
    return redirect_to_login(request.get_full_path())


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Signing in again, in any tab, invalidates the CSRF tokens of open pages."""
    own_origin = f"{request.scheme}://{request.get_host()}"
    # A form from another site must not be one click from being carried out.
    from_here = request.headers.get("Origin") in (own_origin, settings.PUBLIC_URL or own_origin)
    if not from_here or _has_secrets(request):
        return render(request, "403_csrf.html", status=403)
    signed_in = request.user.is_authenticated
    form = None if signed_in else AuthenticationForm(request, prefix=PREFIX, label_suffix="")
    return _offer_again(request, form)


def _has_secrets(request: HttpRequest) -> bool:
    """Those must not be written into a page."""
    return any("password" in name for name in request.POST)


def _offer_again(request: HttpRequest, sign_in: AuthenticationForm | None) -> HttpResponse:
    fields = [
        (name, value)
        for name, values in request.POST.lists()
        if name != "csrfmiddlewaretoken" and not name.startswith(f"{PREFIX}-")
        for value in values
    ]
    context = {"form": sign_in, "fields": fields, "files": request.FILES.lists()}
    return render(request, "send_again.html", context, status=403)
