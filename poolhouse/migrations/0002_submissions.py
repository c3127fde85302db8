import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("poolhouse", "0001_secret_key"),
    ]

    operations = [
        migrations.CreateModel(
            name="Submission",
            fields=[
                ("page", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("content", models.CharField(max_length=64)),
                ("answer", models.JSONField(null=True)),
                ("touched", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
    ]
