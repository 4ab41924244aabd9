from django.db import migrations


class Migration(migrations.Migration):
    """A run that waited for its draft was due in the year 9000. Now its status alone says that it is unfinished."""

    dependencies = [("grounding", "0002_lease_owner")]

    operations = [migrations.RunSQL("UPDATE grounding_run SET wake_at = NULL WHERE wake_at >= '8999-01-01'")]
