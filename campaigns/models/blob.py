from django.db import models
from django.utils import timezone

from campaigns.models.campaign import Campaign


class BlobPart(models.Model):
    """A piece of an immutable file. See `campaigns.storage.blobs`."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    key = models.UUIDField()
    number = models.PositiveIntegerField()
    created = models.DateTimeField(default=timezone.now)
    data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint("key", "number", name="one_part_per_number")]
