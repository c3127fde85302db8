"""Your account: password, email address and API tokens."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import views as auth
from django.contrib.messages.views import SuccessMessageMixin
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.views.decorators.http import require_POST

from campaigns.people.accounts import create_token, reset_tokens
from poolhouse.web.access import signed_in_user
from poolhouse.web.forms import posted, refuse_and_keep_typed
from poolhouse.web.throttle import throttle


class TokenForm(forms.Form):
    name = forms.CharField(label="What the token is for", max_length=100)


class EmailForm(forms.Form):
    email = forms.EmailField(
        required=False, max_length=254, help_text="Used only to send you a password-reset link."
    )


def show_account(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    form = TokenForm(**posted(request))
    if form.is_valid():
        request.session["new_token"] = create_token(user=user, **form.cleaned_data)
        return redirect("account")
    address = request.session.get("typed", {}).get("email", user.email)
    context = {
        "form": form,
        "secret": request.session.pop("new_token", None),
        "tokens": user.tokens.all(),
        "email_form": EmailForm(initial={"email": address}, label_suffix=""),
    }
    return render(request, "home/account.html", context)


@require_POST
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    signed_in_user(request).tokens.filter(pk=token_id).delete()
    messages.success(request, "The token no longer works.")
    return redirect("account")


@require_POST
def save_email(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    form = EmailForm(request.POST)
    if form.is_valid():
        user.email = form.cleaned_data["email"]
        user.save(update_fields=["email"])
        messages.success(request, "Saved your address.")
    else:
        refuse_and_keep_typed(request, "That is not an email address. Nothing was changed.")
    return redirect("account")


class ChangePassword(SuccessMessageMixin, auth.PasswordChangeView):
    template_name = "home/password.html"
    success_url = reverse_lazy("account")
    success_message = "Changed your password. Other browsers are signed out."


class SetPassword(SuccessMessageMixin, auth.PasswordResetConfirmView):
    template_name = "home/password.html"
    success_url = reverse_lazy("sign-in")
    success_message = "Your new password is set, and any API tokens are revoked. Sign in with it."
    token_generator = reset_tokens

    @transaction.atomic
    def form_valid(self, form: Any) -> HttpResponse:
        # Whoever had the old password may have made API tokens.
        form.user.tokens.all().delete()
        return super().form_valid(form)


class MailResetLink(SuccessMessageMixin, auth.PasswordResetView):
    template_name = "home/password_by_mail.html"
    email_template_name = "home/password_mail.txt"
    token_generator = reset_tokens
    subject_template_name = "home/password_mail_subject.txt"
    success_url = reverse_lazy("sign-in")
    success_message = (
        "If an account has that address, a link is on its way. "
        "If none comes, ask whoever runs this server."
    )

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not settings.SENDS_MAIL:
            raise Http404
        if request.method == "POST":
            throttle(
                "reset emails per hour", request.META.get("REMOTE_ADDR"), most=30, seconds=3600
            )
        self.extra_email_context = {"public_url": settings.PUBLIC_URL}
        return super().dispatch(request, *args, **kwargs)
