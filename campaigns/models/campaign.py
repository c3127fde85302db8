import secrets
import uuid
from hashlib import sha256
from zlib import crc32
from zoneinfo import ZoneInfo

from django.db import models
from django.urls import reverse
from django.utils import timezone

# The sign is POSIX's: this is UTC-12.
ANYWHERE_ON_EARTH = "Etc/GMT+12"


def new_seed() -> int:
    return secrets.randbits(31)


class Phase(models.TextChoices):
    ONGOING = "ongoing", "Ongoing"
    SET_UP = "set-up", "Set-up"
    SUBMISSIONS = "submissions", "Submissions"
    JUDGING = "judging", "Judging"
    PUBLISHED = "published", "Published"


class Campaign(models.Model):
    # Caches key on this, because a database may reuse the primary key of a deleted campaign.
    # It is never shown: anonymous numbers are derived from it.
    uid = models.UUIDField(default=uuid.uuid4, editable=False)
    name = models.CharField(max_length=100, unique=True)
    slug = models.SlugField(max_length=120, unique=True, allow_unicode=True)
    guidelines = models.TextField(blank=True)
    language = models.CharField(max_length=30, default="english")
    threshold = models.PositiveIntegerField(default=1)
    grades_named = models.BooleanField(default=False)
    # Incremented when the scale changes, or a text that an open page may show for judging.
    revision = models.PositiveIntegerField(default=0)
    # The stored documents may be only part of the collection.
    collection_size = models.PositiveBigIntegerField(null=True, blank=True)
    seed = models.PositiveIntegerField(default=new_seed)
    # The leaderboard's columns; empty for the usual ones.
    measures = models.JSONField(default=list, blank=True)
    # Of `campaigns.documents.fields.FieldSettings`.
    field_settings = models.JSONField(default=dict, db_default={}, blank=True)
    scores_public = models.BooleanField(default=False)
    qrels_public = models.BooleanField(default=False)
    rankings_public = models.BooleanField(default=False)
    text_public = models.BooleanField(default=False)
    teams_anonymous = models.BooleanField(default=False)
    phase = models.CharField(max_length=20, choices=Phase, default=Phase.ONGOING)
    # The rules for teams. Organizers' own uploads are not bound by them.
    open_sign_up = models.BooleanField(default=False)
    deadline = models.DateTimeField(null=True, blank=True)
    time_zone = models.CharField(max_length=60, default="UTC")
    runs_per_team = models.PositiveIntegerField(null=True, blank=True)
    depth_limit = models.PositiveIntegerField(null=True, blank=True)
    valid_ids_blob = models.UUIDField(null=True, blank=True)
    valid_id_count = models.PositiveBigIntegerField(default=0)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("campaign", args=[self.slug])

    @property
    def fingerprint(self) -> str:
        """A hash of `uid` that is safe to send to a browser."""
        return sha256(self.uid.bytes).hexdigest()[:32]

    @property
    def edition(self) -> str:
        """Changes when an open desk would show old buttons, guidelines or texts."""
        return f"{self.revision}-{crc32(self.guidelines.encode())}"

    @property
    def past_deadline(self) -> bool:
        return self.deadline is not None and timezone.now() > self.deadline

    @property
    def takes_runs(self) -> bool:
        return self.phase in (Phase.ONGOING, Phase.SUBMISSIONS) and not self.past_deadline

    @property
    def takes_applications(self) -> bool:
        """Teams may sign up before submissions open."""
        early = self.phase == Phase.SET_UP and not self.past_deadline
        return self.open_sign_up and (self.takes_runs or early)

    @property
    def deadline_text(self) -> str:
        if self.deadline is None:
            return ""
        local = self.deadline.astimezone(ZoneInfo(self.time_zone))
        zone = "anywhere on Earth" if self.time_zone == ANYWHERE_ON_EARTH else self.time_zone
        return f"{local.day} {local:%B %Y, %H:%M} ({zone})"


class Grade(models.Model):
    """One step of a campaign's scale. Negative steps come from qrels and are never a button."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="grades")
    value = models.IntegerField()
    name = models.CharField(max_length=60)
    definition = models.TextField(blank=True)

    class Meta:
        ordering = ["value"]
        constraints = [models.UniqueConstraint("campaign", "value", name="one_grade_per_value")]

    def __str__(self) -> str:
        return self.name
