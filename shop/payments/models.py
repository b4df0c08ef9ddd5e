import uuid

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from shop.orders.models import Order


class State(models.TextChoices):
    OPEN = "open"
    CLOSED = "closed", "Closed unpaid"  # Money may still come.
    PAID = "paid"
    REFUNDING = "refunding"  # We owe it back, and the outbox is asking the gateway.
    REFUNDED = "refunded"


class RefundReason(models.TextChoices):
    STAFF = "staff", _("We have refunded your order.")
    TOO_LATE = "too_late", _("Your payment came after the order had ended, and we could no longer give you the goods.")
    PAID_TWICE = "paid_twice", _("You paid for this order twice. The order stands, and the second payment is refunded.")


class Payment(models.Model):
    """One page at the gateway. The row is committed before the gateway hears of it, so no charge is a stranger."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    order = models.ForeignKey(Order, models.PROTECT, related_name="payments")
    gateway = models.CharField(max_length=100)
    reference = models.CharField(max_length=255, blank=True, help_text="The gateway's name for it.")
    url = models.TextField(blank=True)
    email = models.EmailField(help_text="As given to the gateway, since a repeated call must be the same call.")
    amount = models.PositiveBigIntegerField()
    currency = models.CharField(max_length=3)
    state = models.CharField(max_length=16, choices=State, default=State.OPEN)
    refund_reason = models.CharField(max_length=16, choices=RefundReason, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    changed_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            # Two tabs get the same page, and an order keeps the money of one payment at most.
            models.UniqueConstraint(
                fields=["order", "state"],
                condition=models.Q(state__in=["open", "paid"]),
                name="one_open_and_one_paid_payment_for_an_order",
            )
        ]
        indexes = [models.Index(fields=["state", "changed_at"], name="payments_by_state")]

    def __str__(self) -> str:
        return f"Payment {self.id}"

    def become(self, state: State) -> None:
        """Only while its order is locked."""
        self.state, self.changed_at = state, timezone.now()
        self.save(update_fields=["state", "changed_at", "reference", "refund_reason"])


class WebhookEvent(models.Model):
    """An event that has been applied. Its row is committed with its effects, so a repeat finds it or neither."""

    gateway = models.CharField(max_length=100)
    event_id = models.CharField(max_length=255)
    payment = models.ForeignKey(Payment, models.CASCADE, related_name="events")
    received_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["gateway", "event_id"], name="one_row_for_an_event")]

    def __str__(self) -> str:
        return self.event_id
