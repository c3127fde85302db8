import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("assessments", "0005_receipts_and_sharing")]

    operations = [
        migrations.RemoveConstraint("Seat", "one_seat"),
        migrations.RenameModel("Seat", "TopicState"),
        migrations.AlterField(
            "TopicState",
            "source",
            models.ForeignKey(
                "assessments.source",
                django.db.models.deletion.CASCADE,
                db_index=False,
                related_name="topic_states",
            ),
        ),
        migrations.AlterField(
            "TopicState",
            "topic",
            models.ForeignKey(
                "campaigns.topic", django.db.models.deletion.CASCADE, related_name="topic_states"
            ),
        ),
        migrations.AddConstraint(
            "TopicState", models.UniqueConstraint("source", "topic", name="one_topic_state")
        ),
    ]
