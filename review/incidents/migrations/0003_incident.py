"""The model comes from the review app. Its table is not touched."""

import django.contrib.postgres.fields
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("incidents", "0002_lease_owner"),
        ("review", "0003_review_by_claim"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="Incident",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        (
                            "origin",
                            models.CharField(
                                choices=[
                                    ("rejection", "Rejection"),
                                    ("correction", "Correction"),
                                    ("spot_check", "Failed spot check"),
                                    ("escape", "Reported escape"),
                                ],
                                max_length=16,
                            ),
                        ),
                        ("reason_code", models.CharField(max_length=12)),
                        (
                            "rules",
                            django.contrib.postgres.fields.ArrayField(
                                base_field=models.TextField(), default=list, size=None
                            ),
                        ),
                        ("field", models.TextField(blank=True)),
                        ("note", models.TextField(blank=True)),
                        ("article", models.TextField(blank=True)),
                        ("page", models.PositiveIntegerField(null=True)),
                        ("start", models.PositiveIntegerField(null=True)),
                        ("end", models.PositiveIntegerField(null=True)),
                        (
                            "loss",
                            models.DecimalField(
                                blank=True, decimal_places=2, max_digits=16, null=True, verbose_name="Loss"
                            ),
                        ),
                        (
                            "stage",
                            models.CharField(
                                choices=[
                                    ("source", "Source"),
                                    ("retrieval", "Retrieval"),
                                    ("generation", "Generation"),
                                    ("rule", "Rule"),
                                    ("review", "Review"),
                                ],
                                max_length=16,
                                verbose_name="Stage that failed",
                            ),
                        ),
                        (
                            "status",
                            models.CharField(
                                choices=[("open", "Open"), ("closed", "Closed")], default="open", max_length=8
                            ),
                        ),
                        ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                        ("closed_at", models.DateTimeField(null=True)),
                        (
                            "decision",
                            models.OneToOneField(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="incident",
                                to="review.decision",
                            ),
                        ),
                        (
                            "document",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="incidents",
                                to="ingestion.document",
                            ),
                        ),
                        (
                            "project",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="incidents",
                                to="accounts.project",
                            ),
                        ),
                        (
                            "reporter",
                            models.ForeignKey(
                                db_index=False,
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "run",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="incidents",
                                to="grounding.run",
                            ),
                        ),
                    ],
                    options={
                        "db_table": "review_incident",
                        "indexes": [models.Index(fields=["project", "-created_at"], name="incident_by_age")],
                    },
                ),
                migrations.AlterField(
                    model_name="mistake",
                    name="incident",
                    field=models.OneToOneField(
                        on_delete=models.PROTECT,
                        related_name="mistake",
                        to="incidents.incident",
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                migrations.AlterField(
                    model_name="regression",
                    name="incident",
                    field=models.ForeignKey(
                        on_delete=models.PROTECT, related_name="regressions", to="incidents.incident"
                    ),
                ),
            ]
        ),
    ]
