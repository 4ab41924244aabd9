import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("coach", "0003_incident"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="LessonCheck",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("wake_at", models.DateTimeField(default=django.utils.timezone.now, null=True)),
                ("reminded_at", models.DateTimeField(null=True)),
                ("lease_owner", models.UUIDField(null=True)),
                ("leased_until", models.DateTimeField(null=True)),
                ("error", models.JSONField(null=True)),
                ("parts", models.JSONField()),
                ("overrules", models.BooleanField(default=False)),
                ("findings", models.JSONField(default=list)),
                ("is_refuted", models.BooleanField(default=False)),
                (
                    "approver",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "lesson",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="latest_check", to="coach.lesson"
                    ),
                ),
            ],
            options={
                "abstract": False,
                "indexes": [
                    models.Index(
                        condition=models.Q(("wake_at__isnull", False)),
                        fields=["wake_at"],
                        name="lessoncheck_unfinished",
                    )
                ],
            },
        ),
    ]
