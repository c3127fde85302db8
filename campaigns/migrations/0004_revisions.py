from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0003_respelled_runs"),
    ]

    operations = [
        migrations.AddField(
            model_name="campaign",
            name="revision",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="topic",
            name="pooled",
            field=models.BooleanField(db_default=False, default=False),
        ),
    ]
