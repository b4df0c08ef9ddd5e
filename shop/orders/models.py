import uuid
from collections.abc import Collection
from typing import Self

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_noop

from shop.catalog.models import SKU_LENGTH, Product
from shop.infra.compiled import compiled
from shop.pages.models import PageVersion
from shop.sales.countries import countries
from shop.sales.models import Offer, Sale

from . import postal
from .sums import DELIVERY, Adjustment, Kind, SumLine

KEY_LENGTH = 255
CODE_LENGTH = 40
SHIPPING = gettext_noop("Shipping")
# The parts of an address and their headings, for whatever lists them.
ADDRESS_FIELDS = {
    "name": "Name",
    "line1": "Address",
    "line2": "Address 2",
    "city": "City",
    "region": "Region",
    "postal_code": "Postal code",
    "country": "Country",
    "phone": "Phone",
}
ONE_ORDER_FOR_A_KEY = "one_order_for_a_key"


class Status(models.TextChoices):
    """Follows the goods."""

    HELD = "held"
    PAID = "paid"
    FULFILLED = "fulfilled"
    CANCELLED = "cancelled"
    EXPIRED = "expired"
    REFUNDED = "refunded"


class PaymentStatus(models.TextChoices):
    """Follows the money."""

    UNPAID = "unpaid"
    PAID = "paid"
    REFUNDED = "refunded"


class Dispute(models.TextChoices):
    """The buyer has asked their bank for the money back."""

    OPEN = "open"
    WON = "won"
    LOST = "lost"


COUNTS_TOWARDS_LIMIT = [Status.HELD, Status.PAID, Status.FULFILLED]  # As in checkout/checks.sql.


class OrderQuerySet(models.QuerySet["Order"]):
    def held(self) -> Self:
        return self.filter(status=Status.HELD)

    def still_held(self) -> Self:
        return self.held().filter(expires_at__gt=timezone.now())

    def lapsed(self) -> Self:
        """Past their time, but their units are not yet back."""
        return self.held().filter(expires_at__lte=timezone.now())


class Order(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    # Both are indexed in Meta, with a second column.
    customer = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="orders", db_index=False)
    sale = models.ForeignKey(Sale, models.PROTECT, related_name="orders", db_index=False)
    idempotency_key = models.CharField(max_length=KEY_LENGTH)
    status = models.CharField(max_length=16, choices=Status, default=Status.HELD)
    payment_status = models.CharField(max_length=16, choices=PaymentStatus, default=PaymentStatus.UNPAID)
    currency = models.CharField(max_length=3)
    shipping_fee = models.PositiveBigIntegerField()
    total = models.PositiveBigIntegerField(help_text="The goods, and every adjustment that is not included in them.")
    limit = models.PositiveIntegerField(null=True, help_text="The sale's limit when the order was placed.")
    restocked = models.BooleanField(default=False, help_text="Whether a refund put its units back on sale.")
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()
    paid_at = models.DateTimeField(null=True)
    given_up_at = models.DateTimeField(null=True, db_default=None, help_text="When its buyer cancelled it.")
    # Those in force when the buyer last went to pay. No index, which checkout would pay for.
    terms = models.ForeignKey(PageVersion, models.PROTECT, null=True, related_name="+", db_index=False)

    # Pricing writes these once it has an address. They are in the row so that showing an order costs no query.
    flat_shipping_fee = models.PositiveBigIntegerField(null=True, help_text="The sale's fee when it was placed.")
    stored_adjustments = models.JSONField(null=True)
    discount_code = models.CharField(max_length=CODE_LENGTH, blank=True, default="", db_default="")

    refunded = models.PositiveBigIntegerField(
        default=0, db_default=0, help_text="How much of the total the gateway has agreed to send back."
    )
    refunded_tax = models.PositiveBigIntegerField(default=0, db_default=0, help_text="The tax within that.")
    is_test = models.BooleanField(default=False, db_default=False, help_text="Whether it was paid with a test card.")
    dispute = models.CharField(max_length=16, choices=Dispute, blank=True, default="", db_default="")
    charged_back = models.PositiveBigIntegerField(default=0, db_default=0, help_text="What a lost dispute took.")

    sent_to_warehouse_at = models.DateTimeField(null=True)
    shipped_at = models.DateTimeField(null=True)
    carrier = models.CharField(max_length=100, blank=True, default="", db_default="")
    tracking_number = models.CharField(max_length=100, blank=True, default="", db_default="")
    tracking_url = models.URLField(max_length=1000, blank=True, default="", db_default="")

    objects = OrderQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["customer", "idempotency_key"], name=ONE_ORDER_FOR_A_KEY)]
        indexes = [
            models.Index(fields=["sale", "created_at"], name="orders_of_a_sale"),
            models.Index(fields=["sale", "expires_at"], condition=models.Q(status="held"), name="holds_of_a_sale"),
        ]
        permissions = [
            ("fulfil_order", "Can mark an order fulfilled"),
            ("refund_order", "Can refund an order"),
            ("cancel_order", "Can cancel a hold or remove an entry"),
        ]

    def __str__(self) -> str:
        return f"Order {self.number}"

    def get_absolute_url(self) -> str:
        return reverse("order", args=[self.id])

    @property
    def number(self) -> str:
        """Short enough to read out. It is not unique: the id is."""
        return self.id.hex[:8].upper()

    @property
    def current_status(self) -> Status:
        """A hold ends by the clock, whether or not anything has yet returned its units."""
        lapsed = self.status == Status.HELD and self.expires_at <= timezone.now()
        return Status.EXPIRED if lapsed else Status(self.status)

    @property
    def adjustments(self) -> list[Adjustment]:
        """Until the order is priced, that is the sale's shipping fee alone."""
        if self.stored_adjustments is None:
            return [Adjustment(SHIPPING, self.shipping_fee, Kind.SHIPPING, shares={DELIVERY: self.shipping_fee})]
        return [Adjustment(**{**each, "kind": Kind(each["kind"])}) for each in self.stored_adjustments]

    @property
    def sum_lines(self) -> list[SumLine]:
        """What every page, mail and file shows between the goods and the total, in the active language."""
        ordered = sorted(self.adjustments, key=lambda each: each.included)
        return [SumLine(each.label, each.amount, each.kind, each.included) for each in ordered]

    @property
    def discount(self) -> int:
        return -self._sum_of(Kind.DISCOUNT)

    @property
    def tax(self) -> int:
        """Whether it is included in the prices or added to them."""
        return self._sum_of(Kind.TAX)

    @property
    def can_change_address(self) -> bool:
        return self.status == Status.PAID and self.sent_to_warehouse_at is None

    def _sum_of(self, kind: Kind) -> int:
        return sum(each["amount"] for each in self.stored_adjustments or () if each["kind"] == kind)


class OrderLine(models.Model):
    """It keeps the product, name and price that it was sold at, whatever becomes of the catalogue."""

    order = models.ForeignKey(Order, models.CASCADE, related_name="lines")
    offer = models.ForeignKey(Offer, models.PROTECT, related_name="lines")
    product = models.ForeignKey(Product, models.DO_NOTHING, related_name="+", db_constraint=False, db_index=False)
    sku = models.CharField("SKU", max_length=SKU_LENGTH)
    name = models.TextField()
    price = models.PositiveBigIntegerField()
    quantity = models.PositiveIntegerField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.quantity} of {self.name}"

    @property
    def total(self) -> int:
        return self.price * self.quantity


class Address(models.Model):
    """Where an order goes. It is asked for once the hold is won."""

    order = models.OneToOneField(Order, models.CASCADE, primary_key=True, related_name="address")
    name = models.CharField("full name", max_length=200)
    line1 = models.CharField("address", max_length=200)
    line2 = models.CharField("address, second line", max_length=200, blank=True)
    city = models.CharField(max_length=100, blank=True)  # `AddressForm` knows which parts a country needs.
    region = models.CharField(max_length=100, blank=True, default="", db_default="")  # As the post writes it: TX.
    postal_code = models.CharField(max_length=20, blank=True)
    country = models.CharField(max_length=2)
    phone = models.CharField(max_length=20, blank=True, default="", db_default="")  # As +15125550123.

    def __str__(self) -> str:
        return ", ".join(self.lines)

    @property
    def lines(self) -> list[str]:
        """As on a parcel to its country, without the phone."""
        rules = postal.country(self.country)
        region = rules.latin_regions.get(self.region, self.region) if self.line1.isascii() else self.region
        parts = {"city": self.city, "region": region, "postal_code": self.postal_code}
        rows = [" ".join(filter(None, (parts.pop(part, "") for part in row))) for row in rules.rows]
        # What is left of `parts` has no place in the country's layout, but the buyer gave it.
        lines = [self.name, self.line1, self.line2, *parts.values(), *rows, countries().get(self.country)]
        return [line for line in lines if line]


@compiled(OrderLine)
def lines_of(*, order_id: uuid.UUID) -> models.QuerySet[OrderLine]:
    return OrderLine.objects.filter(order=order_id)


def units_of(order_ids: Collection[uuid.UUID]) -> dict[int, int]:
    """By offer id."""
    lines = OrderLine.objects.filter(order__in=order_ids)
    return dict(lines.order_by().values_list("offer").annotate(models.Sum("quantity")))
