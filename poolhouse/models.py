from django.db import models


class SecretKey(models.Model):
    """The key that all servers on one PostgreSQL database sign with. Backups leave it out."""

    key = models.TextField()
