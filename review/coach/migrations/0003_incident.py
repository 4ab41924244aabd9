from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("coach", "0002_lease_owner"), ("incidents", "0003_incident")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterField(
                    model_name="lesson",
                    name="incident",
                    field=models.OneToOneField(
                        on_delete=models.PROTECT, related_name="lesson", to="incidents.incident"
                    ),
                ),
            ]
        ),
    ]
