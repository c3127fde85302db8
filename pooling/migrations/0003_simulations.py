import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("pooling", "0002_imported_strata")]

    operations = [
        migrations.RenameModel("Replay", "Simulation"),
        migrations.AlterField(
            "Simulation",
            "campaign",
            models.ForeignKey(
                "campaigns.campaign", django.db.models.deletion.CASCADE, related_name="simulations"
            ),
        ),
    ]
