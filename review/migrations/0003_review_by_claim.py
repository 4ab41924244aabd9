import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0001_initial"),
        ("grounding", "0001_initial"),
        ("review", "0002_lease_owner"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="SignedClaim",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=64)),
                ("start", models.PositiveIntegerField()),
                ("end", models.PositiveIntegerField()),
                ("corrected", models.BooleanField(default=False)),
                ("withdrawn_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="UnsentForm",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("values", models.JSONField()),
                ("updated_at", models.DateTimeField(auto_now=True)),
            ],
        ),
        migrations.CreateModel(
            name="WorkingCopy",
            fields=[
                (
                    "task",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="review.task",
                    ),
                ),
                ("current", models.JSONField()),
                ("proposed", models.JSONField(null=True)),
                ("updated_at", models.DateTimeField(auto_now=True)),
            ],
        ),
        migrations.AddField(
            model_name="task",
            name="assigned_by_hand",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="task",
            name="doubts",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.CharField(max_length=64), default=list, size=None
            ),
        ),
        migrations.AddField(
            model_name="task",
            name="holder",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AlterField(
            model_name="decision",
            name="outcome",
            field=models.CharField(
                choices=[
                    ("confirmed", "Confirmed as correct"),
                    ("corrected", "Confirmed as corrected"),
                    ("supplied", "Answer supplied"),
                    ("rejected", "Rejected"),
                    ("no_evidence", "No evidence"),
                    ("systematic", "Systematic fault"),
                    ("isolated", "Isolated mistakes"),
                    ("planned", "Actions agreed"),
                    ("signed_elsewhere", "Settled with another task"),
                    ("cancelled", "Cancelled"),
                ],
                max_length=16,
            ),
        ),
        migrations.AlterField(
            model_name="signature",
            name="outcome",
            field=models.CharField(
                choices=[
                    ("confirmed", "Confirmed as correct"),
                    ("corrected", "Confirmed as corrected"),
                    ("supplied", "Answer supplied"),
                    ("rejected", "Rejected"),
                    ("no_evidence", "No evidence"),
                    ("systematic", "Systematic fault"),
                    ("isolated", "Isolated mistakes"),
                    ("planned", "Actions agreed"),
                    ("signed_elsewhere", "Settled with another task"),
                    ("cancelled", "Cancelled"),
                ],
                max_length=16,
            ),
        ),
        migrations.AlterField(
            model_name="task",
            name="outcome",
            field=models.CharField(
                blank=True,
                choices=[
                    ("confirmed", "Confirmed as correct"),
                    ("corrected", "Confirmed as corrected"),
                    ("supplied", "Answer supplied"),
                    ("rejected", "Rejected"),
                    ("no_evidence", "No evidence"),
                    ("systematic", "Systematic fault"),
                    ("isolated", "Isolated mistakes"),
                    ("planned", "Actions agreed"),
                    ("signed_elsewhere", "Settled with another task"),
                    ("cancelled", "Cancelled"),
                ],
                max_length=16,
            ),
        ),
        migrations.AddIndex(
            model_name="task",
            index=django.contrib.postgres.indexes.GinIndex(
                condition=models.Q(("closed_at__isnull", True)), fields=["doubts"], name="task_by_doubt"
            ),
        ),
        migrations.AddField(
            model_name="signedclaim",
            name="decision",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="signed_claims", to="review.decision"
            ),
        ),
        migrations.AddField(
            model_name="signedclaim",
            name="project",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="signed_claims",
                to="accounts.project",
            ),
        ),
        migrations.AddField(
            model_name="signedclaim",
            name="runs",
            field=models.ManyToManyField(related_name="signed_claims", to="grounding.run"),
        ),
        migrations.AddField(
            model_name="signedclaim",
            name="withdrawn_by",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="unsentform",
            name="author",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="unsentform",
            name="task",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="unsent_forms",
                to="review.task",
            ),
        ),
        migrations.AddField(
            model_name="workingcopy",
            name="author",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddIndex(
            model_name="signedclaim",
            index=models.Index(
                condition=models.Q(("withdrawn_at", None)), fields=["project", "key"], name="signed_claim_standing"
            ),
        ),
        migrations.AddIndex(
            model_name="signedclaim",
            index=models.Index(fields=["project", "-id"], name="signed_claim_by_age"),
        ),
        migrations.AddConstraint(
            model_name="unsentform",
            constraint=models.UniqueConstraint(fields=("task", "author"), name="one_unsent_form_a_reviewer"),
        ),
        migrations.RunSQL(
            "UPDATE review_task SET holder_id = assignee_id WHERE leased_until IS NOT NULL;"
            "SET CONSTRAINTS ALL IMMEDIATE",
            migrations.RunSQL.noop,
        ),
    ]
