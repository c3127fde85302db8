"""Resetting and deactivating accounts, and their API tokens.

An account spans campaigns, so only its holder and the installation's owner control it.
An organizer controls memberships.
"""

import secrets
from typing import Any

from axes.utils import reset as forget_failed_sign_ins
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.db import transaction
from django.db.models import F
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from campaigns.models import Campaign, Invitation, Token, User
from campaigns.people.invitations import token_hash
from campaigns.signals import member_removed
from poolhouse_core.refusal import Refusal


def find_user(name: str) -> User:
    if user := User.objects.filter(username=name).first():
        return user
    raise Refusal(f"No account is called {name}. Names are case-sensitive.")


class ResetTokens(PasswordResetTokenGenerator):
    """A new token invalidates the account's earlier ones."""

    def make_token(self, user: Any) -> str:
        User.objects.filter(pk=user.pk).update(reset_generation=F("reset_generation") + 1)
        user.refresh_from_db(fields=["reset_generation"])
        return super().make_token(user)

    def _make_hash_value(self, user: Any, timestamp: int) -> str:
        return f"{super()._make_hash_value(user, timestamp)} {user.reset_generation}"


reset_tokens = ResetTokens()


def reset_link(*, user: User) -> str:
    """The path of a link that sets a new password. It works once, for three days."""
    if not user.is_active:
        raise Refusal(
            f"The account {user} is deactivated, and could not sign in. Activate it first."
        )
    forget_failed_sign_ins(username=user.username)
    coded = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("password_reset_confirm", args=[coded, reset_tokens.make_token(user)])


@transaction.atomic
def set_active(*, user: User, active: bool) -> None:
    """Either way its sessions, tokens and links are revoked. Its judgments stay."""
    if user.is_active == active:
        return
    user.is_active = active
    user.session_generation += 1
    user.reset_generation += 1
    user.save(update_fields=["is_active", "session_generation", "reset_generation"])
    user.tokens.all().delete()
    Invitation.objects.filter(issuer=user).delete()
    if not active:
        for campaign in Campaign.objects.filter(memberships__user=user).distinct():
            member_removed.send(Campaign, campaign=campaign, user=user)


def create_token(*, user: User, name: str) -> str:
    """Only its hash is kept, so it can be shown just this once."""
    secret = f"ph_{secrets.token_urlsafe(32)}"
    Token.objects.create(user=user, name=name[:100], token_hash=token_hash(secret))
    return secret


def owner_of_token(secret: str) -> User | None:
    return User.objects.filter(tokens__token_hash=token_hash(secret), is_active=True).first()
