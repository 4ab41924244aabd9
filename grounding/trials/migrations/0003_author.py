from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("trials", "0002_lease_owner"), migrations.swappable_dependency(settings.AUTH_USER_MODEL)]

    operations = [
        migrations.AddField(
            model_name="policytrial",
            name="author",
            field=models.ForeignKey(
                db_index=False, null=True, on_delete=models.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
    ]
