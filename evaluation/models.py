from typing import Any

from django.db import models
from django.utils import timezone

from campaigns.models import Campaign
from pooling.models import Run, Sample


class Release(models.Model):
    """The qrels at one moment, with all else that the scores rest on."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="releases")
    name = models.CharField(max_length=60)
    note = models.TextField(blank=True)
    qrels_blob = models.UUIDField()
    # JSON of `evaluation.releases.store.Wording`.
    wording_blob = models.UUIDField()
    # SHA-256 of the qrels file as it is exported.
    checksum = models.CharField(max_length=64)
    threshold = models.PositiveIntegerField()
    collection_size = models.PositiveBigIntegerField(null=True)
    sample = models.ForeignKey(Sample, models.RESTRICT, null=True, related_name="+")
    # The reason for each topic that was left out, by its id.
    excluded = models.JSONField(default=dict)
    topic_count = models.PositiveIntegerField()
    line_count = models.PositiveBigIntegerField()
    relevant_count = models.PositiveBigIntegerField()
    # How far the judging had come, in pairs.
    pooled = models.PositiveBigIntegerField()
    waiting = models.PositiveBigIntegerField()
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-pk"]
        constraints = [models.UniqueConstraint("campaign", "name", name="one_release_per_name")]

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError("A release never changes: make a new one.")
        super().save(*args, **kwargs)


class ReleasedRun(models.Model):
    """A run as it was when a release was made."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="runs")
    run = models.ForeignKey(Run, models.CASCADE, related_name="+")
    # Null where format 1 lost it to a mapping of ids. The run is then read like a later one.
    rankings_blob = models.UUIDField(null=True)
    pooled_depth = models.PositiveIntegerField()


class Publication(models.Model):
    """The release that everyone but the organizers reads. Without one they read live scores."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="publication")
    release = models.OneToOneField(Release, models.RESTRICT, related_name="publication")


class DecisionBatch(models.Model):
    """One draw of pairs to decide between some runs. It never changes."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="decision_batches")
    # Of the runs' top documents and the ranks' weights. Batches that share it make one sample.
    fingerprint = models.CharField(max_length=64)
    # As they were asked for, to link back to the page.
    run_ids = models.JSONField()
    measure = models.TextField()
    # How many pairs it queued.
    size = models.PositiveIntegerField()
    # Parquet of the sample up to this batch: every pair's probability, and whether it was drawn.
    sample_blob = models.UUIDField()
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]
