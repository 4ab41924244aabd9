from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [("accounts", "0001_initial"), ("ingestion", "0001_initial")]

    operations = [
        migrations.CreateModel(
            name="KeyPin",
            fields=[
                (
                    "api_key",
                    models.OneToOneField(
                        on_delete=models.CASCADE,
                        primary_key=True,
                        related_name="pin",
                        serialize=False,
                        to="accounts.apikey",
                    ),
                ),
                ("snapshot", models.ForeignKey(on_delete=models.PROTECT, related_name="+", to="ingestion.snapshot")),
            ],
        ),
    ]
