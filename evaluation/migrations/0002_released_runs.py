import uuid

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("evaluation", "0001_initial"),
        ("pooling", "0002_imported_strata"),
    ]

    operations = [
        migrations.AddField(
            model_name="release",
            name="wording_blob",
            field=models.UUIDField(default=uuid.uuid4),
            preserve_default=False,
        ),
        migrations.CreateModel(
            name="ReleasedRun",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("rankings_blob", models.UUIDField(null=True)),
                ("pooled_depth", models.PositiveIntegerField()),
                (
                    "release",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="runs",
                        to="evaluation.release",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="pooling.run",
                    ),
                ),
            ],
        ),
    ]
