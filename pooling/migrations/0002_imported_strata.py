from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("pooling", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="sample",
            name="withdrawn",
            field=models.BooleanField(default=False),
        ),
    ]
