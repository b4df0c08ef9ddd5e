import django.contrib.postgres.fields
import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import shop.catalog.money


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("catalog", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Sale",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                ("slug", models.SlugField(help_text="The last part of the sale's address.", unique=True)),
                ("description", models.TextField(blank=True)),
                ("starts_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "ends_at",
                    models.DateTimeField(blank=True, help_text="Leave it empty for a sale with no end.", null=True),
                ),
                ("paused", models.BooleanField(default=False)),
                (
                    "limit",
                    models.PositiveIntegerField(
                        blank=True,
                        default=1,
                        help_text="Units of each product that one customer may have. Leave it empty for no limit.",
                        null=True,
                        validators=[django.core.validators.MinValueValidator(1)],
                    ),
                ),
                (
                    "hold_seconds",
                    models.PositiveIntegerField(
                        default=600,
                        help_text="How long an unpaid order keeps its units.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(82800),
                        ],
                    ),
                ),
                ("shipping_fee", shop.catalog.money.PriceField(default=0, help_text="For each order.")),
                (
                    "ships_to",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=2),
                        blank=True,
                        default=list,
                        help_text="Choose none to ship everywhere.",
                    ),
                ),
                (
                    "lapse_limit",
                    models.PositiveIntegerField(
                        blank=True,
                        default=3,
                        help_text="A customer who lets this many holds lapse in a day must wait to order again. Empty is no limit.",
                        null=True,
                        validators=[django.core.validators.MinValueValidator(1)],
                    ),
                ),
                (
                    "queue_rate",
                    models.FloatField(
                        blank=True,
                        help_text="Shoppers let in each second. You can change it mid-sale. Leave it empty for no waiting room.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0.001),
                            django.core.validators.MaxValueValidator(100000),
                        ],
                    ),
                ),
                (
                    "turn_seconds",
                    models.PositiveIntegerField(
                        default=120,
                        help_text="How long a shopper who is let in has to order.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(3600),
                        ],
                    ),
                ),
                (
                    "asks_challenge",
                    models.BooleanField(
                        default=False,
                        help_text="Before joining the queue, the browser must solve a puzzle. This needs JavaScript.",
                        verbose_name="ask for a challenge",
                    ),
                ),
            ],
            options={
                "permissions": [("run_sale", "Can pause, resume, end and audit a sale, and set its admission rate")],
            },
        ),
        migrations.CreateModel(
            name="Offer",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("price", shop.catalog.money.PriceField()),
                (
                    "variant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="offers", to="catalog.variant"
                    ),
                ),
                (
                    "sale",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="offers", to="sales.sale"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "constraints": [
                    models.UniqueConstraint(fields=("sale", "variant"), name="one_offer_for_a_variant_in_a_sale")
                ],
            },
        ),
    ]
