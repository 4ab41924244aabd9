from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("generation", "0002_lease_owner")]

    operations = [migrations.AddField("generation", "is_chat", models.BooleanField(default=False))]
