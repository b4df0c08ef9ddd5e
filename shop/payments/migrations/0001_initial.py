import uuid

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("orders", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Payment",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("gateway", models.CharField(max_length=100)),
                ("reference", models.CharField(blank=True, help_text="The gateway's name for it.", max_length=255)),
                ("url", models.TextField(blank=True)),
                (
                    "email",
                    models.EmailField(
                        help_text="As given to the gateway, since a repeated call must be the same call.",
                        max_length=254,
                    ),
                ),
                ("amount", models.PositiveBigIntegerField()),
                ("currency", models.CharField(max_length=3)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("closed", "Closed unpaid"),
                            ("paid", "Paid"),
                            ("refunding", "Refunding"),
                            ("refunded", "Refunded"),
                        ],
                        default="open",
                        max_length=16,
                    ),
                ),
                (
                    "refund_reason",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("staff", "We have refunded your order."),
                            (
                                "too_late",
                                "Your payment came after the order had ended, and we could no longer give you the goods.",
                            ),
                            (
                                "paid_twice",
                                "You paid for this order twice. The order stands, and the second payment is refunded.",
                            ),
                        ],
                        max_length=16,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("changed_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "order",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="payments", to="orders.order"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="WebhookEvent",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("gateway", models.CharField(max_length=100)),
                ("event_id", models.CharField(max_length=255)),
                ("received_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "payment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="events", to="payments.payment"
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="payment",
            index=models.Index(fields=["state", "changed_at"], name="payments_by_state"),
        ),
        migrations.AddConstraint(
            model_name="payment",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state__in", ["open", "paid"])),
                fields=("order", "state"),
                name="one_open_and_one_paid_payment_for_an_order",
            ),
        ),
        migrations.AddConstraint(
            model_name="webhookevent",
            constraint=models.UniqueConstraint(fields=("gateway", "event_id"), name="one_row_for_an_event"),
        ),
    ]
