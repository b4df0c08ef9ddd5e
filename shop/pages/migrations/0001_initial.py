import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Page",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("terms", "Terms of sale"),
                            ("privacy", "Privacy"),
                            ("returns", "Returns"),
                            ("contact", "Contact"),
                        ],
                        max_length=16,
                        unique=True,
                        verbose_name="page",
                    ),
                ),
                (
                    "text",
                    models.TextField(
                        help_text="Markdown: ## Heading, **bold**, - a list, [a link](https://example.com), <help@example.com>.",
                        max_length=100000,
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="PageVersion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("terms", "Terms of sale"),
                            ("privacy", "Privacy"),
                            ("returns", "Returns"),
                            ("contact", "Contact"),
                        ],
                        max_length=16,
                    ),
                ),
                ("text", models.TextField()),
                ("saved_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "ordering": ["id"],
                "default_permissions": (),
            },
        ),
    ]
