import django.db.models.functions.datetime
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="OutboxMessage",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("due_at", models.DateTimeField(db_default=django.db.models.functions.datetime.Now())),
                ("attempts", models.PositiveIntegerField(default=0)),
                ("worker", models.CharField(blank=True)),
                ("started_at", models.DateTimeField(null=True)),
                ("finished_at", models.DateTimeField(null=True)),
                ("error", models.TextField(blank=True, verbose_name="last error")),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("running", "Delivering"),
                            ("done", "Delivered"),
                            ("failed", "Parked"),
                        ],
                        default="waiting",
                    ),
                ),
                ("key", models.CharField(max_length=255, unique=True)),
                ("handler", models.CharField()),
                ("arguments", models.JSONField()),
                ("request_id", models.CharField(blank=True, db_default="")),
                ("created_at", models.DateTimeField(db_default=django.db.models.functions.datetime.Now())),
            ],
            options={
                "verbose_name": "message",
                "permissions": [("retry_outboxmessage", "Can retry message")],
                "default_permissions": ["view"],
                "indexes": [
                    models.Index(
                        condition=models.Q(("finished_at__isnull", True)),
                        fields=["due_at"],
                        name="outbox_open_by_due_at",
                    ),
                    models.Index(condition=models.Q(("state", "failed")), fields=["id"], name="outbox_parked"),
                ],
            },
        ),
    ]
