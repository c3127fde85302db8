from django.db import models

from campaigns.models.campaign import Campaign


class Topic(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="topics")
    # The id in users' files. It is a string: 001 is not 1.
    key = models.TextField()
    title = models.TextField(blank=True)
    description = models.TextField(blank=True)
    narrative = models.TextField(blank=True)
    # For the Boolean baseline. It is a run's query, so neither assessors nor teams see it.
    boolean_query = models.TextField(blank=True, db_default="", default="")
    # As in `poolhouse_core.formats.records.TopicRecord`. Without a weight, a topic counts as 1.
    weight = models.FloatField(null=True, blank=True)
    segments = models.JSONField(default=dict, db_default={}, blank=True)
    # A topic with a reason here stays out of the qrels, the scores and the queue.
    excluded_because = models.TextField(blank=True)
    # Whether it was there, and not excluded, when the pool was last built.
    pooled = models.BooleanField(default=False, db_default=False)
    # Incremented whenever an official grade changes, so that only this topic is scored again.
    revision = models.PositiveBigIntegerField(default=0)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint("campaign", "key", name="one_topic_per_key")]

    def __str__(self) -> str:
        return f"{self.key} {self.title}".strip()

    @property
    def wording(self) -> tuple[str, str, str]:
        return self.title, self.description, self.narrative
