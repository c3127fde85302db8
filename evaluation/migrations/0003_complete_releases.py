import json
import uuid
from typing import Any

from django.db import migrations

PART_BYTES = 2**20


def complete_releases(apps: Any, editor: Any) -> None:
    """Give each release what it used to read from its campaign."""

    def rows(model: str) -> Any:
        return apps.get_model(model).objects.using(editor.connection.alias)

    for release in list(rows("evaluation.Release").select_related("campaign")):
        campaign = release.campaign
        topics = rows("campaigns.Topic").filter(campaign=campaign).order_by("pk")
        grades = rows("campaigns.Grade").filter(campaign=campaign).order_by("value")
        pool = rows("pooling.Pool").filter(campaign=campaign).exclude(strategy="depth").first()
        wording = {
            "topics": {each.key: [each.title, each.description, each.narrative] for each in topics},
            "grades": list(grades.values_list("value", "name", "definition")),
            "pool": f"chosen from depth {pool.depth}" if pool else "",
        }
        data, key = json.dumps(wording).encode(), uuid.uuid4()
        for number, start in enumerate(range(0, len(data), PART_BYTES)):
            part = data[start : start + PART_BYTES]
            rows("campaigns.BlobPart").create(campaign=campaign, key=key, number=number, data=part)
        rows("evaluation.Release").filter(pk=release.pk).update(
            wording_blob=key, collection_size=release.collection_size or campaign.collection_size
        )
        since = rows("campaigns.IdMapping").filter(
            campaign=campaign, respelled_runs__gt=release.created
        )
        respelled = {pk for runs in since.values_list("runs", flat=True) for pk in runs}
        for run in list(
            rows("pooling.Run").filter(campaign=campaign, created__lte=release.created)
        ):
            rows("evaluation.ReleasedRun").create(
                release=release,
                run=run,
                rankings_blob=None if run.pk in respelled else run.rankings_blob,
                pooled_depth=run.pooled_depth,
            )


class Migration(migrations.Migration):
    dependencies = [("evaluation", "0002_released_runs"), ("campaigns", "0004_revisions")]

    operations = [migrations.RunPython(complete_releases)]
