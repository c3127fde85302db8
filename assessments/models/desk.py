from django.db import models

from assessments.models.judgment import Judgment, Source
from campaigns.models import Topic


class Desk(models.Model):
    """One person's state at a campaign's desk."""

    source = models.OneToOneField(Source, models.CASCADE, primary_key=True, related_name="desk")
    topic = models.ForeignKey(Topic, models.SET_NULL, null=True, related_name="desks")
    # When the desk last synced, in Unix milliseconds; 0 once its page has closed.
    seen = models.BigIntegerField(default=0)
    # The active seconds of the latest judgments, with spaces between.
    recent_seconds = models.TextField(blank=True)
    # Pairs open to this person in other topics, as of starting this one.
    left_elsewhere = models.IntegerField(default=0)


class TopicState(models.Model):
    """One person's state in one topic."""

    source = models.ForeignKey(Source, models.CASCADE, db_index=False, related_name="topic_states")
    topic = models.ForeignKey(Topic, models.CASCADE, related_name="topic_states")
    # The turn of the last pair claimed, so that the search for the next one starts after it.
    last_turn = models.BigIntegerField(db_default=-1)
    # Open items that wait for someone else, because this person has judged or claimed them.
    passed = models.IntegerField(db_default=0)
    judged = models.IntegerField(db_default=0)
    notes = models.TextField(blank=True, db_default="")
    terms = models.TextField(blank=True, db_default="")

    class Meta:
        constraints = [models.UniqueConstraint("source", "topic", name="one_topic_state")]


class Claim(models.Model):
    """A pair on someone's desk. It counts against the overlap until judged or released."""

    source = models.ForeignKey(Source, models.CASCADE, related_name="claims")
    topic = models.ForeignKey(Topic, models.CASCADE, db_index=False, related_name="claims")
    document = models.TextField()
    purpose = models.CharField(max_length=20, choices=Judgment.Purpose)
    position = models.IntegerField()
    # Whether it is put off just now, and how often it has been.
    waiting = models.BooleanField(default=False)
    times_put_off = models.IntegerField(default=0)
    # An undo brought it back, with the note that it had.
    returned = models.BooleanField(default=False)
    note = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint("topic", "document", "source", "purpose", name="one_claim")
        ]


class Receipt(models.Model):
    """A request that has been carried out, and so must not be again."""

    source = models.ForeignKey(Source, models.CASCADE, db_index=False, related_name="+")
    token = models.CharField(max_length=100)
    # Where the caller chooses its own tokens, a hash of what was asked.
    request = models.CharField(max_length=32, blank=True, db_default="")

    class Meta:
        constraints = [models.UniqueConstraint("source", "token", name="one_receipt")]
