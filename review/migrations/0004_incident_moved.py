from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("review", "0003_review_by_claim"), ("coach", "0003_incident"), ("jira", "0003_incident")]

    operations = [
        migrations.SeparateDatabaseAndState(state_operations=[migrations.DeleteModel(name="Incident")]),
    ]
