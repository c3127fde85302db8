from django.db import models
from django.urls import reverse

from campaigns.models.campaign import Campaign


class IdMapping(models.Model):
    """A proposed mapping of mismatched ids to the campaign's own, and the organizer's decision."""

    class State(models.TextChoices):
        OPEN = "open"
        KEPT = "kept"
        ACCEPTED = "accepted"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="id_mappings")
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    # As in `poolhouse_core.ids.topic_ids.IdMappingProposal`.
    what = models.CharField(max_length=10)
    why = models.CharField(max_length=10)
    pairs = models.JSONField()
    summary = models.TextField()
    # The primary keys of the runs that it is for. A run is its file, put through each accepted
    # mapping that lists it, oldest first.
    runs = models.JSONField(default=list)

    class Meta:
        ordering = ["pk"]

    def get_absolute_url(self) -> str:
        return reverse("ids", args=[self.campaign.slug])
