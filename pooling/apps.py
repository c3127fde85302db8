from typing import Any

from django.apps import AppConfig
from django.db import transaction
from django.db.models.signals import post_delete

from campaigns.signals import documents_changed


class PoolingConfig(AppConfig):
    name = "pooling"

    def ready(self) -> None:
        post_delete.connect(_clear_indexes, sender="campaigns.Campaign")
        documents_changed.connect(_clear_indexes)


def _clear_indexes(**_: Any) -> None:
    from pooling.retrieval.index_folders import remove_outdated_indexes

    transaction.on_commit(remove_outdated_indexes, robust=True)
