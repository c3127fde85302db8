from typing import Any

from django.db import models
from django.utils import timezone

from campaigns.models import Campaign, DocumentContent, Topic, User


class Source(models.Model):
    """Where judgments come from. It outlives a person's membership and account."""

    class Kind(models.TextChoices):
        PERSON = "person"
        IMPORT = "import"
        MODEL = "model"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="sources")
    kind = models.CharField(max_length=10, choices=Kind)
    name = models.CharField(max_length=200)
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    # Whether an organizer lets this model's labels fill gaps in the official qrels.
    opted_in = models.BooleanField(default=False)
    # Whether an organizer has set this person's grades aside.
    discounted = models.BooleanField(default=False)
    # Whether this person takes unassigned topics. If null, only while they have none assigned.
    shares_topics = models.BooleanField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint("campaign", "kind", "name", name="one_source_per_name"),
            models.UniqueConstraint("campaign", "user", name="one_source_per_user"),
        ]

    def __str__(self) -> str:
        return self.name


class Judgment(models.Model):
    """One act of judging. A change is a new row; the highest id is the latest."""

    class Purpose(models.TextChoices):
        REAL = "real"
        ADJUDICATION = "adjudication"
        TRAINING = "training"
        CHECK = "check"

    class Verdict(models.TextChoices):
        GRADED = "graded"
        CANNOT_JUDGE = "cannot_judge"
        UNDONE = "undone"

    topic = models.ForeignKey(Topic, models.CASCADE, db_index=False, related_name="judgments")
    document = models.TextField()
    source = models.ForeignKey(Source, models.CASCADE, db_index=False, related_name="judgments")
    purpose = models.CharField(max_length=20, choices=Purpose, default=Purpose.REAL)
    verdict = models.CharField(max_length=20, choices=Verdict, default=Verdict.GRADED)
    grade = models.IntegerField(null=True)
    note = models.TextField(blank=True)
    seconds = models.FloatField(null=True)
    found_by_search = models.BooleanField(default=False)
    # Made by its source in Poolhouse, and not imported.
    made_here = models.BooleanField(default=False)
    # Of the text that was judged. Empty stands for whatever text is stored now.
    digest = models.CharField(max_length=32, blank=True)
    # Format 1 stored a copy's grade as a judgment of its own. Such a row is history only.
    copied_from = models.TextField(blank=True)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            # Queries write `source_id + 0` too, so that they cannot use the next index instead.
            models.Index("topic", "document", models.F("source") + 0, name="judgments_of_a_pair"),
            models.Index(fields=["source", "id"], name="judgments_of_a_source"),
            models.Index(
                fields=["topic", "digest"],
                condition=~models.Q(digest=""),
                name="judgments_of_a_text",
            ),
        ]

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError("Judgments are append-only: record a new one.")
        super().save(*args, **kwargs)


class OfficialGrade(models.Model):
    """A line of the qrels. Only `assessments.judgments.derive` writes these, from the judgments."""

    class Basis(models.TextChoices):
        ADJUDICATION = "adjudication"
        PEOPLE = "people"
        IMPORT = "import"
        MODEL = "model"

    topic = models.ForeignKey(Topic, models.CASCADE, db_index=False, related_name="official_grades")
    document = models.TextField()
    grade = models.IntegerField()
    basis = models.CharField(max_length=20, choices=Basis)
    # It was given to a text that has since been replaced.
    outdated = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint("topic", "document", name="one_official_grade")]


class Copy(models.Model):
    """A pair that has taken the grade of an identical text. It follows that text, pooled or not."""

    topic = models.ForeignKey(Topic, models.CASCADE, db_index=False, related_name="copies")
    document = models.TextField()
    digest = models.CharField(max_length=32, blank=True)
    # The document whose judgments it shares just now, if any.
    original = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint("topic", "document", name="one_copy_per_pair")]
        indexes = [models.Index(fields=["topic", "digest"], name="copies_of_a_text")]


class EarlierText(DocumentContent):
    """What a document said before it was replaced, kept because it may have been judged."""

    # False once an organizer says that its grades hold for the present text too.
    outdated = models.BooleanField(default=True)
    replaced = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["campaign", "key"], name="earlier_texts_of_a_document")]


class ScaleChange(models.Model):
    """Translates a grade that was given on a page loaded before the scale changed."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="scale_changes")
    # The campaign's revision before the change.
    revision = models.PositiveIntegerField()
    # [old grade, new grade] for each grade that moved; null for one with no successor.
    moves = models.JSONField()


class PendingTopic(models.Model):
    """A topic whose judgments are newer than its official grades, until `derive_pending` runs."""

    topic = models.OneToOneField(Topic, models.CASCADE, primary_key=True, related_name="+")
    # About how much work it is.
    pairs = models.PositiveIntegerField()
