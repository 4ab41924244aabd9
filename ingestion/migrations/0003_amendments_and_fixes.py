import django.contrib.postgres.fields
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ingestion", "0002_lease_owner"),
    ]

    operations = [
        migrations.AddField(
            model_name="document",
            name="amends",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="amendments",
                to="ingestion.document",
            ),
        ),
        migrations.AddField(
            model_name="document",
            name="amends_basis",
            field=models.CharField(
                choices=[
                    ("found", "Found by HCP"),
                    ("sender", "Stated by its sender"),
                    ("admin", "Stated by an admin"),
                ],
                default="found",
                max_length=16,
            ),
        ),
        migrations.AddField(
            model_name="document",
            name="amends_since",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="document",
            name="party_keys",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.CharField(max_length=8), default=list, size=None
            ),
        ),
        migrations.AddField(
            model_name="document",
            name="readings_before_fixes",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.BigIntegerField(), default=list, size=None
            ),
        ),
        migrations.AddField(
            model_name="snapshot",
            name="current_only",
            field=models.BooleanField(default=False),
        ),
        migrations.RunSQL(
            """
            UPDATE ingestion_document document SET readings_before_fixes = ARRAY(
                SELECT id FROM ingestion_storedreading
                WHERE document_id = document.id AND id < document.reading_id ORDER BY id)
            WHERE EXISTS (
                SELECT FROM ingestion_storedreading WHERE document_id = document.id AND id < document.reading_id)
            """,
            migrations.RunSQL.noop,
        ),
    ]
