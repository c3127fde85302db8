from django.db import models

from campaigns.models import Topic


class QueueItem(models.Model):
    """A pooled pair's state in the queue. Only `assessments.judgments.derive` writes these."""

    class State(models.TextChoices):
        # Another person may claim it.
        OPEN = "open"
        # It lacks judgments, and is on enough desks to get them.
        TAKEN = "taken"
        JUDGED = "judged"
        HELD_BACK = "held_back"
        # It waits for the grade of a document with the same text.
        COPY = "copy"
        # Everyone who had it said "cannot judge".
        UNJUDGEABLE = "unjudgeable"

    topic = models.ForeignKey(Topic, models.CASCADE, db_index=False, related_name="queue_items")
    document = models.TextField()
    # Its place in the topic's order: a seeded hash that owes nothing to any run.
    # `assessments.queue.urgent` makes it negative for a pair that goes first.
    turn = models.BigIntegerField()
    digest = models.CharField(max_length=32, blank=True)
    # Opinions that an organizer asked for beyond the plan's.
    extra = models.PositiveSmallIntegerField(default=0)
    state = models.CharField(max_length=12, choices=State)
    owed = models.PositiveSmallIntegerField()
    # The sources who have judged or claimed it, as ",3,7,". A join on judgments is no slower, but
    # would repeat in SQL the rule for which of them count.
    seen_by = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint("topic", "document", name="one_item_per_pair")]
        indexes = [
            models.Index(
                fields=["topic", "turn"], condition=models.Q(state="open"), name="open_items"
            ),
            models.Index(
                fields=["topic", "digest"], condition=~models.Q(digest=""), name="items_by_text"
            ),
        ]


class Tally(models.Model):
    """A topic's items in each state, and the judgments still owed, so that no page counts rows."""

    topic = models.OneToOneField(Topic, models.CASCADE, primary_key=True, related_name="tally")
    open = models.IntegerField(default=0)
    taken = models.IntegerField(default=0)
    judged = models.IntegerField(default=0)
    held_back = models.IntegerField(default=0)
    copy = models.IntegerField(default=0)
    unjudgeable = models.IntegerField(default=0)
    owed = models.IntegerField(default=0)
