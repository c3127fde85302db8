from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0004_revisions"), ("evaluation", "0003_complete_releases")]

    operations = [migrations.RemoveField(model_name="idmapping", name="respelled_runs")]
