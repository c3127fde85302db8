from django.db import models
from django.utils import timezone


class SecretKey(models.Model):
    """The key that all servers on one PostgreSQL database sign with. Backups leave it out."""

    key = models.TextField()


class Submission(models.Model):
    """The latest form sent from one page, so that a second click gets the first one's answer."""

    # Keyed hashes: of the page's CSRF token, and of all that was sent.
    page = models.CharField(max_length=64, primary_key=True)
    content = models.CharField(max_length=64)
    # The redirect's `location` and `cookies`; null while the first request is under way.
    answer = models.JSONField(null=True)
    touched = models.DateTimeField(default=timezone.now)
