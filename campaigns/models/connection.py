from urllib.parse import urlsplit

from django.db import models


class Connection(models.Model):
    """A search engine or a language model that the installation's administrator has named.

    The key, the headers and all of the URL but `address` are secret.
    """

    name = models.CharField(max_length=100, unique=True)
    # A name in `campaigns.connections.kinds.KINDS`.
    kind = models.CharField(max_length=30)
    url = models.TextField()
    key = models.TextField(blank=True)
    headers = models.JSONField(default=dict)
    calls_at_once = models.PositiveSmallIntegerField(default=16)
    calls_per_second = models.FloatField(default=200)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    @property
    def address(self) -> str:
        parts = urlsplit(self.url)
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
