from django.db import models
from django.utils import timezone

from campaigns.models import Campaign
from pooling.sampling.design import Design


class Sample(models.Model):
    """One draw, or imported strata. Releases rest on it, so it never changes."""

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
