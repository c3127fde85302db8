import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("assessments", "0002_initial"),
        ("campaigns", "0004_revisions"),
    ]

    operations = [
        migrations.CreateModel(
            name="Copy",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("document", models.TextField()),
                ("digest", models.CharField(blank=True, max_length=32)),
                ("original", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="EarlierText",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.TextField()),
                ("digest", models.CharField(blank=True, max_length=32)),
                ("is_html", models.BooleanField(default=False)),
                ("title", models.TextField(blank=True)),
                ("url", models.TextField(blank=True)),
                ("fields", models.TextField(default="{}")),
                ("text", models.TextField(blank=True)),
                ("outdated", models.BooleanField(default=True)),
                ("replaced", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="PendingDerivation",
            fields=[
                (
                    "campaign",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="campaigns.campaign",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ScaleChange",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("revision", models.PositiveIntegerField()),
                ("moves", models.JSONField()),
            ],
        ),
        migrations.RemoveIndex(
            model_name="judgment",
            name="copies",
        ),
        migrations.AddField(
            model_name="judgment",
            name="digest",
            field=models.CharField(blank=True, max_length=32),
        ),
        migrations.AddField(
            model_name="officialgrade",
            name="outdated",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="source",
            name="discounted",
            field=models.BooleanField(default=False),
        ),
        migrations.AddIndex(
            model_name="judgment",
            index=models.Index(
                condition=models.Q(("digest", ""), _negated=True),
                fields=["topic", "digest"],
                name="judgments_of_a_text",
            ),
        ),
        migrations.AddField(
            model_name="copy",
            name="topic",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="copies",
                to="campaigns.topic",
            ),
        ),
        migrations.AddField(
            model_name="earliertext",
            name="campaign",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="campaigns.campaign",
            ),
        ),
        migrations.AddField(
            model_name="scalechange",
            name="campaign",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="scale_changes",
                to="campaigns.campaign",
            ),
        ),
        migrations.AddIndex(
            model_name="copy",
            index=models.Index(fields=["topic", "digest"], name="copies_of_a_text"),
        ),
        migrations.AddConstraint(
            model_name="copy",
            constraint=models.UniqueConstraint(
                models.F("topic"), models.F("document"), name="one_copy_per_pair"
            ),
        ),
        migrations.AddIndex(
            model_name="earliertext",
            index=models.Index(fields=["campaign", "key"], name="earlier_texts_of_a_document"),
        ),
    ]
