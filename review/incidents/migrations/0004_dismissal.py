from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("incidents", "0003_incident"),
    ]

    operations = [
        migrations.AddField(
            model_name="incident",
            name="dismissal",
            field=models.TextField(blank=True),
        ),
        migrations.AlterField(
            model_name="incident",
            name="status",
            field=models.CharField(
                choices=[("open", "Open"), ("closed", "Closed"), ("dismissed", "Dismissed")],
                default="open",
                max_length=16,
            ),
        ),
    ]
