import django.db.models.functions.datetime
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="JobRun",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        default="waiting",
                    ),
                ),
                ("due_at", models.DateTimeField(db_default=django.db.models.functions.datetime.Now())),
                ("attempts", models.PositiveIntegerField(default=0)),
                ("worker", models.CharField(blank=True)),
                ("started_at", models.DateTimeField(null=True)),
                ("finished_at", models.DateTimeField(null=True)),
                ("error", models.TextField(blank=True, verbose_name="last error")),
                ("job", models.CharField()),
                ("scheduled_for", models.DateTimeField()),
                ("schedule", models.CharField()),
            ],
            options={
                "verbose_name": "run",
                "default_permissions": ["view"],
                "constraints": [
                    models.UniqueConstraint(fields=("job", "scheduled_for"), name="one_run_per_scheduled_time"),
                    models.UniqueConstraint(
                        condition=models.Q(("finished_at__isnull", True)), fields=("job",), name="one_open_run_per_job"
                    ),
                ],
            },
        ),
    ]
