from django.contrib.postgres.operations import AddIndexConcurrently
from django.db import migrations, models


class Migration(migrations.Migration):
    atomic = False

    dependencies = [("outbox", "0004_index_queues")]

    operations = [
        migrations.AlterField(
            "outboxmessage",
            "state",
            models.CharField(
                choices=[
                    ("waiting", "Waiting"),
                    ("running", "Delivering"),
                    ("done", "Delivered"),
                    ("failed", "Parked"),
                    ("refused", "Refused"),
                ],
                default="waiting",
            ),
        ),
        AddIndexConcurrently(
            "outboxmessage",
            models.Index(condition=models.Q(("state", "refused")), fields=["finished_at"], name="outbox_refused"),
        ),
    ]
