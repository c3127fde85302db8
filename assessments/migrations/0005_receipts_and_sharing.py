from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("assessments", "0004_derive_copies"),
    ]

    operations = [
        migrations.AddField(
            model_name="receipt",
            name="request",
            field=models.CharField(blank=True, db_default="", max_length=32),
        ),
        migrations.AddField(
            model_name="source",
            name="shares_topics",
            field=models.BooleanField(null=True),
        ),
    ]
