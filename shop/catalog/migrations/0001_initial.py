import uuid

import django.contrib.postgres.fields
import django.db.models.deletion
from django.db import migrations, models

import shop.catalog.money


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Import",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("file_name", models.CharField(max_length=200)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("rows", models.BinaryField()),
                ("notes", models.JSONField(default=list)),
                ("outcome", models.CharField(blank=True, max_length=100)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Product",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                ("description", models.TextField(blank=True, max_length=30000)),
            ],
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                ("name", models.CharField(max_length=100, primary_key=True, serialize=False)),
                ("width", models.PositiveIntegerField()),
                ("height", models.PositiveIntegerField()),
                ("keep_until", models.DateTimeField()),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="ProductImage",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("file", models.FileField(editable=False, unique=True, upload_to="")),
                ("width", models.PositiveIntegerField(default=0, editable=False)),
                ("height", models.PositiveIntegerField(default=0, editable=False)),
                (
                    "copies",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.PositiveIntegerField(), default=list, editable=False
                    ),
                ),
                (
                    "description",
                    models.CharField(blank=True, help_text="For people who cannot see the image.", max_length=200),
                ),
                ("position", models.PositiveSmallIntegerField(default=0, help_text="The lowest comes first.")),
                (
                    "product",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="images", to="catalog.product"
                    ),
                ),
            ],
            options={
                "verbose_name": "image",
                "ordering": ["position", "id"],
            },
        ),
        migrations.CreateModel(
            name="Variant",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "sku",
                    models.CharField(
                        help_text="Your own code for it, such as TEE-BLUE-L.",
                        max_length=64,
                        unique=True,
                        verbose_name="SKU",
                    ),
                ),
                (
                    "name",
                    models.CharField(
                        blank=True, help_text="Such as “Blue, large”. Empty if there is only one.", max_length=100
                    ),
                ),
                ("list_price", shop.catalog.money.PriceField(help_text="The usual price. Each sale sets its own.")),
                (
                    "product",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="variants", to="catalog.product"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
    ]
