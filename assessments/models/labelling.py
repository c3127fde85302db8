from django.db import models
from django.utils import timezone

from assessments.models.judgment import Source
from campaigns.models import Campaign, Topic


class Labeller(models.Model):
    """A model with one prompt. Its labels are the judgments of its source."""

    source = models.OneToOneField(Source, models.CASCADE, related_name="labeller")
    model = models.CharField(max_length=150)
    # As it was sent, and its hash.
    prompt = models.TextField()
    version = models.CharField(max_length=8)
    # Of `assessments.labelling.settings.LabelSettings`, as last used.
    settings = models.JSONField()
    used = models.DateTimeField(default=timezone.now)

    def stop_automatic(self) -> None:
        self.settings["automatic"] = False
        self.save(update_fields=["settings"])


class Label(models.Model):
    """The latest call about a pair. Without a failure, its grade and reason are a judgment."""

    labeller = models.ForeignKey(Labeller, models.CASCADE, db_index=False, related_name="labels")
    topic = models.ForeignKey(Topic, models.CASCADE, related_name="+")
    document = models.TextField()
    # A hash of the topic and the document as they were sent.
    digest = models.CharField(max_length=16)
    failure = models.TextField(blank=True)
    # Whether the document was too long to send whole.
    cut = models.BooleanField(default=False)
    prompt_tokens = models.PositiveIntegerField(null=True)
    completion_tokens = models.PositiveIntegerField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint("labeller", "topic", "document", name="one_label_per_pair")
        ]


class PromptTrial(models.Model):
    """What a model last said of some pairs that people have judged. None of it is a label."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="prompt_trial")
    settings = models.JSONField()
    # Each has the fields of `assessments.labelling.trial.TrialRow`.
    rows = models.JSONField()
    created = models.DateTimeField(default=timezone.now)
