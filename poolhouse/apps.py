from typing import Any

from django.apps import AppConfig


class PoolhouseConfig(AppConfig):
    name = "poolhouse"

    def ready(self) -> None:
        from pooling.runs.editing import runs_arrived

        runs_arrived.connect(_review_ids)
        runs_arrived.connect(_label_new_runs)


def _review_ids(campaign: Any, **_: Any) -> None:
    from assessments.ids.answer import review_ids

    review_ids(campaign)


def _label_new_runs(campaign: Any, **_: Any) -> None:
    from assessments.labelling.label import label_automatically

    label_automatically(campaign)
