from django.db import models
from django.urls import reverse
from django.utils import timezone

from campaigns.models.campaign import Campaign
from campaigns.models.people import User


class Job(models.Model):
    """Long work that a page started, with its progress and then its report."""

    class State(models.TextChoices):
        DRAFT = "draft"
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="jobs")
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    title = models.CharField(max_length=200)
    action = models.CharField(max_length=200)
    arguments = models.JSONField(default=dict)
    # [argument, file name, blob key] for each uploaded file, until the work ends.
    uploads = models.JSONField(default=list)
    next_url = models.TextField(blank=True)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    # Someone has asked it to stop, which it does at its next step.
    cancelling = models.BooleanField(default=False, db_default=False)
    attempts = models.PositiveSmallIntegerField(default=0)
    step = models.TextField(blank=True)
    share_done = models.FloatField(null=True)
    report = models.JSONField(default=dict)
    created = models.DateTimeField(default=timezone.now)
    heartbeat = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-pk"]

    def get_absolute_url(self) -> str:
        return reverse("job", args=[self.campaign.slug, self.pk])

    @property
    def under_way(self) -> bool:
        return self.state in (self.State.WAITING, self.State.RUNNING)
