from django.db import migrations

DIGEST = """(
    SELECT d.digest FROM campaigns_document d
    JOIN campaigns_documentbatch b ON b.id = d.batch_id AND b.complete
    JOIN campaigns_topic t ON t.campaign_id = d.campaign_id
    WHERE t.id = assessments_judgment.topic_id AND d.key = assessments_judgment.document
)"""


class Migration(migrations.Migration):
    dependencies = [("assessments", "0003_texts_and_copies"), ("pooling", "0002_imported_strata")]

    operations = [
        migrations.RunSQL(
            [
                f"UPDATE assessments_judgment SET digest = COALESCE({DIGEST}, '') WHERE made_here",
                "INSERT INTO assessments_copy (topic_id, document, digest, original) "
                f"SELECT DISTINCT topic_id, document, COALESCE({DIGEST}, ''), '' "
                "FROM assessments_judgment WHERE copied_from <> ''",
                "UPDATE campaigns_topic SET pooled = TRUE "
                "WHERE id IN (SELECT topic_id FROM assessments_tally)",
                "UPDATE campaigns_grade SET name = 'Grade 1' WHERE value = 1 AND campaign_id IN "
                "(SELECT id FROM campaigns_campaign WHERE threshold > 1 AND NOT grades_named)",
                "INSERT INTO assessments_pendingderivation (campaign_id) "
                "SELECT id FROM campaigns_campaign",
            ]
        )
    ]
