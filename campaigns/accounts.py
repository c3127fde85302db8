"""Resetting and deactivating accounts, and their API tokens."""

import secrets

from axes.utils import reset as forget_failed_sign_ins
from django.contrib.auth.tokens import default_token_generator
from django.db import transaction
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from campaigns.invitations import token_hash
from campaigns.models import Campaign, Role, Token, User
from campaigns.refusal import Refusal
from campaigns.signals import member_removed


def find_user(name: str) -> User:
    if user := User.objects.filter(username=name).first():
        return user
    raise Refusal(f"No account is called {name}. Names are case-sensitive.")


def check_keeper(*, organizer: User, user: User) -> None:
    """Whoever can reset an account can enter it, so it must open nothing new to them."""
    if organizer == user:
        raise Refusal("This is your own account. Change its password on your account page.")
    organized = organizer.memberships.filter(role=Role.ORGANIZER).values("campaign")
    elsewhere = user.memberships.exclude(campaign__in=organized).exists()
    if not organizer.is_superuser and (user.is_superuser or elsewhere):
        raise Refusal(
            f"The account {user} reaches beyond your campaigns. "
            "Ask the owner of this installation, who can use `poolhouse account`."
        )


def reset_link(*, user: User) -> str:
    """The path of a link that sets a new password. It works once, for three days."""
    if not user.is_active:
        raise Refusal(
            f"The account {user} is deactivated, and could not sign in. Activate it first."
        )
    forget_failed_sign_ins(username=user.username)
    coded = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("password_reset_confirm", args=[coded, default_token_generator.make_token(user)])


@transaction.atomic
def set_active(*, user: User, active: bool) -> None:
    """A deactivated account cannot sign in or use its tokens. Its judgments stay."""
    user.is_active = active
    user.save(update_fields=["is_active"])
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
