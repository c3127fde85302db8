from typing import Any

from django.apps import AppConfig


class PoolhouseConfig(AppConfig):
    name = "poolhouse"

    def ready(self) -> None:
        from pooling.runs.editing import runs_arrived

        runs_arrived.connect(_review_ids)


def _review_ids(campaign: Any, **_: Any) -> None:
    from assessments.ids.answer import review_ids

    review_ids(campaign)
