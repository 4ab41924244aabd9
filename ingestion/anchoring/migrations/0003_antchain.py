from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("anchoring", "0002_lease_owner"),
    ]

    operations = [
        migrations.AlterField(
            model_name="anchor",
            name="method",
            field=models.CharField(
                choices=[
                    ("rfc3161", "Time-stamp authority (RFC 3161)"),
                    ("evm", "EVM chain"),
                    ("antchain", "AntChain"),
                ],
                max_length=16,
            ),
        ),
    ]
