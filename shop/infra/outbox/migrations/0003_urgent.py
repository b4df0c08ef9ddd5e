from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("outbox", "0002_erase_delivered")]

    operations = [
        migrations.AddField("outboxmessage", "urgent", models.BooleanField(db_default=False, default=False)),
    ]
