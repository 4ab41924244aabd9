from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0004_links_cancelled"),
        ("ingestion", "0003_amendments_and_fixes"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="document",
            index=models.Index(
                condition=models.Q(("amends__isnull", False)), fields=["project"], name="document_amending"
            ),
        ),
        migrations.AddIndex(
            model_name="document",
            index=models.Index(
                condition=models.Q(("amends_basis", "found"), _negated=True),
                fields=["project"],
                name="document_link_stated",
            ),
        ),
    ]
