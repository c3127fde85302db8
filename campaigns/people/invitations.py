"""Invitation links, which need no mail server."""

import hashlib
import secrets
from datetime import timedelta

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from campaigns.models import Campaign, Invitation, Membership, Role, User
from campaigns.people.teams import team_named
from campaigns.signals import member_removed
from campaigns.storage.database import writing
from poolhouse_core.refusal import Refusal

LIFETIME = timedelta(days=14)


def token_hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def invite(
    *,
    campaign: Campaign | None,
    role: str,
    label: str = "",
    team: str = "",
    issuer: User | None = None,
) -> str:
    """The path of a new link. Only its hash is kept, so it can be shown just this once."""
    if role == Role.PARTICIPANT and not team.strip():
        raise Refusal("A participant needs a team. Name one.")
    if role != Role.PARTICIPANT and team.strip():
        raise Refusal("Only a participant has a team. Choose that role, or leave the team out.")
    token = secrets.token_urlsafe(24)
    Invitation.objects.create(
        campaign=campaign,
        role=role,
        team=team_named(campaign, team) if campaign and team.strip() else None,
        label=label[:100],
        issuer=issuer,
        token_hash=token_hash(token),
        expires=timezone.now() + LIFETIME,
    )
    return reverse("join", args=[token])


def invite_first_organizer() -> str | None:
    if User.objects.filter(is_superuser=True, is_active=True).exists():
        return None
    return invite(campaign=None, role=Role.ORGANIZER)


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires__gt=timezone.now())


def find_invitation(token: str) -> Invitation | None:
    return open_invitations().filter(token_hash=token_hash(token)).first()


@transaction.atomic
def accept(*, invitation: Invitation, user: User) -> None:
    """Consume the link, and save `user` if new."""
    used, _ = open_invitations().filter(pk=invitation.pk).delete()
    if not used:
        raise Refusal("This link has just been used. Ask an organizer for a new one.")
    if invitation.campaign is None:
        Invitation.objects.filter(campaign=None).delete()
        user.is_superuser = True
    save_account(user)
    if invitation.campaign is not None:
        Membership.objects.update_or_create(
            campaign=invitation.campaign,
            user=user,
            role=invitation.role,
            defaults={"team": invitation.team},
        )


def save_account(user: User) -> None:
    try:
        with transaction.atomic():
            user.save()
    except IntegrityError:
        raise Refusal(f"The name {user} has just been taken. Sign in, or choose another.") from None


def remove_member(*, membership: Membership) -> None:
    """Take a role away. The person's judgments stay."""
    campaign = membership.campaign
    with writing(campaign):
        membership.delete()
        if not campaign.memberships.filter(role=Role.ORGANIZER).exists():
            raise Refusal("A campaign needs an organizer. Invite another one first.")
        if membership.role == Role.ORGANIZER:
            campaign.invitations.filter(issuer=membership.user).delete()
        member_removed.send(Campaign, campaign=campaign, user=membership.user)
