from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    operations = [
        migrations.CreateModel(
            name="LastBackup",
            fields=[
                (
                    "part",
                    models.CharField(
                        choices=[("database", "Database"), ("media", "Media")], primary_key=True, serialize=False
                    ),
                ),
                ("taken_at", models.DateTimeField()),
            ],
            options={"default_permissions": ()},
        ),
    ]
