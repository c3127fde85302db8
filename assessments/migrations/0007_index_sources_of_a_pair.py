from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("assessments", "0006_topic_states")]

    operations = [
        migrations.RemoveIndex("judgment", "judgments_of_a_pair"),
        migrations.AddIndex(
            "judgment",
            models.Index("topic", "document", models.F("source") + 0, name="judgments_of_a_pair"),
        ),
    ]
