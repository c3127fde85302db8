"""Runs, pools and samples, and the stored results of simulations and sweeps."""

import uuid

from django.db import models
from django.utils import timezone

from campaigns.models import Campaign, Team, Topic
from pooling.sampling.design import Design
from pooling.strategies import BY_DEPTH, STRATEGIES, strategy

BY_SAMPLE = "sample"


class Run(models.Model):
    """A run's rankings are one blob of arrays, not a row per line. See `pooling.runs.store`."""

    class Kind(models.TextChoices):
        AUTOMATIC = "automatic"
        MANUAL = "manual"
        BASELINE = "baseline"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="runs")
    team = models.ForeignKey(Team, models.SET_NULL, null=True, blank=True, related_name="runs")
    name = models.CharField(max_length=200)
    description = models.TextField(blank=True)
    kind = models.CharField(max_length=20, choices=Kind, default=Kind.AUTOMATIC)
    # 1 is the team's first choice for pooling.
    priority = models.PositiveSmallIntegerField(default=1)
    # How a built-in baseline was made.
    settings = models.JSONField(default=dict, blank=True)
    # False for a set without an order, which is pooled whole and gets set measures only.
    ranked = models.BooleanField(default=True)
    withdrawn = models.BooleanField(default=False)
    # The depth to which the pool covers this run; 0 for a run that was never pooled.
    pooled_depth = models.PositiveIntegerField(default=0)
    line_count = models.PositiveBigIntegerField()
    topic_count = models.PositiveIntegerField()
    notes = models.JSONField(default=list)
    rankings_blob = models.UUIDField()
    # The original file, and how it was read, so that the run can be encoded again.
    file_name = models.TextField()
    file_digest = models.CharField(max_length=64)
    file_blob = models.UUIDField()
    file_part = models.PositiveIntegerField(default=0)
    read_options = models.JSONField(default=dict)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint("campaign", "name", name="one_run_per_name")]

    def __str__(self) -> str:
        return self.name


class PairBlock(models.Model):
    """The (topic, document) pairs that one import added to the campaign's dictionary."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="pair_blocks")
    number = models.PositiveIntegerField()
    blob = models.UUIDField()

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint("campaign", "number", name="one_block_per_number")]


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
    """A pair to be judged. Add entries with `pooling.pools.entries.change_pool`."""

    topic = models.ForeignKey(Topic, models.CASCADE, db_index=False, related_name="pool_entries")
    document = models.TextField()
    # Why the pair was pooled: the strategy, the best rank that any run gave it then, and the run
    # that the strategy took it from, if any. A run is only ever deleted with its campaign.
    reason = models.CharField(max_length=30)
    best_rank = models.PositiveIntegerField(null=True)
    offered_by = models.ForeignKey(
        Run, models.DO_NOTHING, null=True, db_index=False, db_constraint=False, related_name="+"
    )

    class Meta:
        constraints = [models.UniqueConstraint("topic", "document", name="one_entry_per_pair")]


class Sample(models.Model):
    """One draw, or imported strata. Releases depend on it, so it never changes."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="samples")
    # As `Design.written` gives them, with their rates. Empty if they were imported.
    strata = models.TextField()
    seed = models.PositiveIntegerField()
    runs_per_team = models.PositiveSmallIntegerField(null=True)
    # Whether pairs that already had a grade were set apart, or drawn like any other.
    uses_earlier_grades = models.BooleanField(default=True)
    # Every pair of the pool, with its stratum and whether it was drawn.
    frame_blob = models.UUIDField()
    # Of imported strata: the files that brought them have all been withdrawn.
    withdrawn = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)

    @property
    def imported(self) -> bool:
        return not self.strata

    @property
    def design(self) -> Design:
        return Design.of(self.strata, self.seed, self.runs_per_team)


class Simulation(models.Model):
    """What some strategies would have found in a campaign's qrels, at the time."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="simulations")
    depth = models.PositiveIntegerField()
    warm_up = models.PositiveIntegerField()
    # One for each strategy and budget, with the fields of `SimulationResult`.
    results = models.JSONField()
    notes = models.JSONField()
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-pk"]


class Sweep(models.Model):
    """How tf-idf scored at several thresholds and kinds of term, on the qrels of that moment."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="sweeps")
    # What all its points share.
    settings = models.JSONField()
    # Each has the keys in `evaluation.diagnostics.sweep.COLUMNS`.
    points = models.JSONField()
    topic_count = models.PositiveIntegerField()
    notes = models.JSONField()
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-pk"]
