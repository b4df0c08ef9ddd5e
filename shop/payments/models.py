import uuid
from typing import Self

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from shop.orders.models import KEY_LENGTH, Dispute, Order
from shop.orders.worth import Worth

from .gateways import Gateway


class State(models.TextChoices):
    OPEN = "open"
    CLOSED = "closed", "Closed unpaid"  # Money may still come.
    PAID = "paid"  # Also when a part has gone back.
    REFUNDING = "refunding"  # We owe all that is left of it, and the outbox is asking the gateway.
    REFUNDED = "refunded"
    REFUND_FAILED = "refund_failed", "Refund failed"  # We owe it, and the gateway could not send it.
    CHARGED_BACK = "charged_back", "Lost in a dispute"


UNPAID = [State.OPEN, State.CLOSED]


class RefundReason(models.TextChoices):
    STAFF = "staff", _("We have refunded your order.")
    TOO_LATE = "too_late", _("Your payment came after the order had ended, and we could no longer give you the goods.")
    PAID_TWICE = "paid_twice", _("You paid for this order twice. The order stands, and the second payment is refunded.")
    WRONG_TOTAL = "wrong_total", _("You paid on an earlier page, after the total of this order had changed.")
    UNUSED = "unused", _("Your payment was sent back before it had paid for this order.")


class PaymentQuerySet(models.QuerySet["Payment"]):
    def known_to(self, gateway: Gateway) -> Self:
        """A provider's sandbox and its live side know nothing of each other."""
        return self.filter(gateway=gateway.name, is_test=gateway.is_test)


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
    lines = models.JSONField(null=True, help_text="As given to the gateway.")
    is_test = models.BooleanField(default=False, db_default=False)
    in_doubt = models.BooleanField(default=False, db_default=False, help_text="It may be paid, for all we have heard.")
    asked_at = models.DateTimeField(null=True, help_text="When reconciliation last asked about it.")
    dispute = models.CharField(max_length=16, choices=Dispute, blank=True, default="", db_default="")
    dispute_as_of = models.DateTimeField(null=True)
    charged_back = models.PositiveBigIntegerField(default=0, db_default=0)

    objects = PaymentQuerySet.as_manager()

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
        # The gateway's answer is stored without that lock, so an empty reference here may be out of date.
        self.save(update_fields=["state", "changed_at", "refund_reason", *(["reference"] if self.reference else [])])

    @property
    def paid_the_order(self) -> bool:
        """Rather than coming late, twice or for another total."""
        return self.state not in UNPAID and self.refund_reason in {"", RefundReason.STAFF}

    def is_known_to(self, gateway: Gateway) -> bool:
        return (self.gateway, self.is_test) == (gateway.name, gateway.is_test)

    def refunded(self, *states: "RefundState") -> int:
        return sum(refund.amount for refund in self.refunds.all() if refund.state in states)


class RefundState(models.TextChoices):
    OWED = "owed", "Asked for"
    MADE = "made", "Refunded"
    FAILED = "failed"


class Refund(models.Model):
    """Money that goes back, and the goods that it is for. It changes only while its order is locked."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    order = models.ForeignKey(Order, models.PROTECT, related_name="refunds")
    payment = models.ForeignKey(Payment, models.PROTECT, null=True, related_name="refunds")  # A free order has none.
    key = models.CharField(max_length=KEY_LENGTH, blank=True, help_text="The caller's idempotency key.")
    request = models.JSONField(null=True, help_text="What was asked for with that key.")
    amount = models.PositiveBigIntegerField()
    discount = models.PositiveBigIntegerField(default=0)
    tax = models.PositiveBigIntegerField(default=0)
    units = models.JSONField(default=dict, help_text="By line id. They stay refunded even if the money fails.")
    shipping = models.BooleanField(default=False)
    restock = models.BooleanField(default=False)
    reason = models.CharField(max_length=16, choices=RefundReason, default=RefundReason.STAFF)
    at_gateway = models.BooleanField(default=False, help_text="Whether it was made in the gateway's own dashboard.")
    state = models.CharField(max_length=16, choices=RefundState, default=RefundState.OWED)
    failure = models.TextField(blank=True)
    reference = models.CharField(max_length=255, blank=True, help_text="The gateway's name for one that failed there.")
    created_at = models.DateTimeField(default=timezone.now)
    made_at = models.DateTimeField(null=True)
    changed_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["created_at", "id"]
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["order", "key"], condition=~models.Q(key=""), name="one_refund_for_a_key")
        ]

    def __str__(self) -> str:
        return f"Refund {self.id}"

    @property
    def gateway_key(self) -> str:
        return f"refund:{self.id}"

    @property
    def is_of_order(self) -> bool:
        """Whether it comes out of the order's total."""
        return self.reason == RefundReason.STAFF

    @property
    def worth(self) -> Worth:
        units = {int(line_id): count for line_id, count in self.units.items()}
        if self.state == RefundState.FAILED:
            return Worth(units=units)
        return Worth(self.amount, self.discount, self.tax, units, self.shipping)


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
