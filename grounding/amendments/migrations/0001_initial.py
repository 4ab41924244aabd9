import django.contrib.postgres.fields
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("ingestion", "0003_amendments_and_fixes"),
    ]

    operations = [
        migrations.CreateModel(
            name="StoredProfile",
            fields=[
                (
                    "reading",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="profile",
                        serialize=False,
                        to="ingestion.storedreading",
                    ),
                ),
                ("content", models.BinaryField()),
                ("version", models.PositiveSmallIntegerField()),
                ("kind", models.CharField(db_index=True, max_length=16)),
                ("number", models.TextField()),
                ("parties", django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), size=None)),
                ("is_linked", models.BooleanField(default=False)),
            ],
        ),
    ]
