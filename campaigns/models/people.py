from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone

from campaigns.models.campaign import Campaign


class User(AbstractUser):
    """An account. A superuser owns the installation and organizes command-line campaigns."""

    # Incrementing these invalidates earlier sessions and password-reset links.
    session_generation = models.PositiveIntegerField(default=0)
    reset_generation = models.PositiveIntegerField(default=0)

    def get_session_auth_hash(self) -> str:
        return super().get_session_auth_hash() + str(self.session_generation or "")

    @property
    def may_create_campaigns(self) -> bool:
        return self.is_superuser or self.memberships.filter(role=Role.ORGANIZER).exists()


class Role(models.TextChoices):
    ORGANIZER = "organizer"
    ASSESSOR = "assessor"
    PARTICIPANT = "participant"


class Team(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="teams")
    name = models.CharField(max_length=200)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint("campaign", "name", name="one_team_per_name")]

    def __str__(self) -> str:
        return self.name


class Membership(models.Model):
    """One role of one person, who may hold several."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=20, choices=Role)
    team = models.ForeignKey(Team, models.CASCADE, null=True, blank=True, related_name="members")

    class Meta:
        constraints = [models.UniqueConstraint("campaign", "user", "role", name="one_role_once")]


class Invitation(models.Model):
    """A link that works once. Without a campaign, it makes the installation's first organizer."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, null=True, related_name="invitations")
    role = models.CharField(max_length=20, choices=Role)
    team = models.ForeignKey(Team, models.CASCADE, null=True, blank=True)
    label = models.CharField(max_length=100, blank=True)
    # A link is revoked when the organizer who made it leaves. Null for one from the command line.
    issuer = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    token_hash = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(default=timezone.now)
    expires = models.DateTimeField()


class Application(models.Model):
    """Someone's request to take part, which gives no rights until an organizer approves it."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="applications")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    team_name = models.CharField(max_length=200)
    message = models.TextField(blank=True)
    declined = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint("campaign", "user", name="one_application_each")]


class Token(models.Model):
    """Lets a program act as its owner through the API."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    token_hash = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]
