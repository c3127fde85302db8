import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("assessments", "0007_index_sources_of_a_pair")]

    operations = [
        migrations.CreateModel(
            name="PendingTopic",
            fields=[
                (
                    "topic",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="campaigns.topic",
                    ),
                ),
                ("pairs", models.PositiveIntegerField()),
            ],
        ),
        migrations.RunSQL(
            "INSERT INTO assessments_pendingtopic (topic_id, pairs) SELECT id, 0 "
            "FROM campaigns_topic JOIN assessments_pendingderivation USING (campaign_id)"
        ),
        migrations.DeleteModel(name="PendingDerivation"),
    ]
