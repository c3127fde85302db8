from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import views as auth
from django.contrib.messages.views import SuccessMessageMixin
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.views.decorators.http import require_POST

from campaigns.access import signed_in_user
from campaigns.accounts import create_token
from campaigns.throttle import throttle
from campaigns.views.forms import posted


class TokenForm(forms.Form):
    name = forms.CharField(label="What the token is for", max_length=100)


class EmailForm(forms.Form):
    email = forms.EmailField(
        required=False, max_length=254, help_text="Used only to send you a password-reset link."
    )


def show_account(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    form = TokenForm(**posted(request))
    secret = create_token(user=user, **form.cleaned_data) if form.is_valid() else None
    context = {
        "form": TokenForm(label_suffix="") if secret else form,
        "secret": secret,
        "tokens": user.tokens.all(),
        "email_form": EmailForm(initial={"email": user.email}, label_suffix=""),
    }
    return render(request, "campaigns/account.html", context)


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
        messages.error(request, "That is not a mail address. Nothing was changed.")
    return redirect("account")


class ChangePassword(SuccessMessageMixin, auth.PasswordChangeView):
    template_name = "campaigns/password.html"
    success_url = reverse_lazy("account")
    success_message = "Changed your password. Other browsers are signed out."


class SetPassword(SuccessMessageMixin, auth.PasswordResetConfirmView):
    template_name = "campaigns/password.html"
    success_url = reverse_lazy("sign-in")
    success_message = "Your new password is set. Sign in with it."


class MailResetLink(SuccessMessageMixin, auth.PasswordResetView):
    template_name = "campaigns/password_by_mail.html"
    email_template_name = "campaigns/password_mail.txt"
    subject_template_name = "campaigns/password_mail_subject.txt"
    success_url = reverse_lazy("sign-in")
    success_message = (
        "If an account has that address, a link is on its way. If none comes, ask an organizer."
    )

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not settings.SENDS_MAIL:
            raise Http404
        if request.method == "POST":
            throttle("reset mails an hour", request.META.get("REMOTE_ADDR"), most=30, seconds=3600)
        self.extra_email_context = {"public_url": settings.PUBLIC_URL}
        return super().dispatch(request, *args, **kwargs)
