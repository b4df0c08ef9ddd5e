from django.contrib.postgres.operations import AddIndexConcurrently, RemoveIndexConcurrently
from django.db import migrations, models


class Migration(migrations.Migration):
    atomic = False

    dependencies = [("outbox", "0003_urgent")]

    operations = [
        AddIndexConcurrently(
            "outboxmessage",
            models.Index(
                condition=models.Q(("finished_at__isnull", True)),
                fields=["handler", "urgent", "due_at"],
                name="outbox_open_by_queue",
            ),
        ),
        # With it, the planner could walk one handler's whole backlog in search of another's message.
        RemoveIndexConcurrently("outboxmessage", "outbox_open_by_due_at"),
    ]
