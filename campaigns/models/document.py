import json

from django.db import models
from django.utils import timezone

from campaigns.models.campaign import Campaign


class DocumentBatch(models.Model):
    """One import. It is written in many short transactions and shows only once complete."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="document_batches")
    complete = models.BooleanField(default=False)
    size = models.PositiveBigIntegerField(default=0)
    touched = models.DateTimeField(default=timezone.now)


class DocumentContent(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, db_index=False, related_name="+")
    key = models.TextField()
    # Equal for documents with identical content; empty for a document with none.
    digest = models.CharField(max_length=32, blank=True)
    is_html = models.BooleanField(default=False)
    title = models.TextField(blank=True)
    url = models.TextField(blank=True)
    fields = models.TextField(default="{}")
    text = models.TextField(blank=True)

    class Meta:
        abstract = True

    @property
    def titled_fields(self) -> dict[str, str]:
        fields: dict[str, str] = json.loads(self.fields or "{}")
        return fields


class Document(DocumentContent):
    """Read these through `campaigns.documents.stored`, which hides unfinished batches."""

    batch = models.ForeignKey(DocumentBatch, models.CASCADE, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint("campaign", "key", "batch", name="one_document_per_key")
        ]


class Picture(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, db_index=False, related_name="pictures")
    # Within its archive, and the last part of that.
    path = models.TextField()
    name = models.TextField()
    content_type = models.CharField(max_length=40)
    data = models.BinaryField()

    class Meta:
        indexes = [models.Index(fields=["campaign", "name"], name="pictures_by_name")]
