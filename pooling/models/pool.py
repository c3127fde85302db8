import uuid

from django.db import models

from campaigns.models import Campaign, Topic
from pooling.models.run import Run
from pooling.strategies import BY_DEPTH, STRATEGIES, strategy

BY_SAMPLE = "sample"


class Pool(models.Model):
    """How a campaign pools. It exists once the pool has been built."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="pool")
    # A name in `pooling.strategies.STRATEGIES`, or BY_SAMPLE.
    strategy = models.CharField(max_length=30, default=BY_DEPTH)
    # No pair comes from further down a run.
    depth = models.PositiveIntegerField()
    # Judgments for the whole campaign.
    budget = models.PositiveBigIntegerField(null=True)
    # The depth of the fixed round that comes first.
    warm_up = models.PositiveIntegerField(default=0)
    # Whether each topic got the depth that fits its own share of the budget.
    per_topic = models.BooleanField(default=False)
    # How many of each team's runs are pooled, by priority; null for all.
    runs_per_team = models.PositiveSmallIntegerField(null=True)
    # New with each build, for caches.
    build = models.UUIDField(default=uuid.uuid4)

    @property
    def adaptive(self) -> bool:
        return self.strategy in STRATEGIES and strategy(self.strategy).adaptive

    @property
    def description(self) -> str:
        """To follow a count of pairs."""
        if self.strategy == BY_DEPTH:
            return f"to depth {self.depth}{' at most' if self.per_topic else ''}"
        if self.strategy == BY_SAMPLE:
            return f"sampled to depth {self.depth}"
        chosen = f"chosen by {strategy(self.strategy).title} from depth {self.depth}"
        growing = f", growing to {self.budget:,} judgments" if self.adaptive else ""
        return chosen + growing


class StoppedTopic(models.Model):
    """A topic for which an adaptive strategy chooses no more."""

    topic = models.OneToOneField(Topic, models.CASCADE, primary_key=True, related_name="+")


class PoolEntry(models.Model):
    """A pair to be judged. Add entries with `pooling.entries.change_pool`."""

    topic = models.ForeignKey(Topic, models.CASCADE, db_index=False, related_name="pool_entries")
    document = models.TextField()
    # Why the pair was pooled: the strategy, the best rank that any run gave it then, and the run
    # that the strategy asked, if it asks one. A run is only ever deleted with its campaign.
    reason = models.CharField(max_length=30)
    best_rank = models.PositiveIntegerField(null=True)
    offered_by = models.ForeignKey(
        Run, models.DO_NOTHING, null=True, db_index=False, db_constraint=False, related_name="+"
    )

    class Meta:
        constraints = [models.UniqueConstraint("topic", "document", name="one_entry_per_pair")]
