import uuid
from collections.abc import Collection
from typing import Self

from django.conf import settings
from django.contrib.postgres.indexes import GinIndex
from django.contrib.postgres.search import SearchVector
from django.db import models
from django.urls import reverse
from django.utils import timezone

from shop.catalog.models import SKU_LENGTH, Product
from shop.pages.models import PageVersion
from shop.sales.countries import countries
from shop.sales.models import Offer, Sale

KEY_LENGTH = 255
ONE_ORDER_FOR_A_KEY = "one_order_for_a_key"
WORDS_OF_NAME = SearchVector("name", config="simple")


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
    total = models.PositiveBigIntegerField(help_text="With shipping.")
    limit = models.PositiveIntegerField(null=True, help_text="The sale's limit when the order was placed.")
    restocked = models.BooleanField(default=False, help_text="Whether a refund put its units back on sale.")
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()
    paid_at = models.DateTimeField(null=True)
    # Those in force when the buyer last went to pay. No index, which checkout would pay for.
    terms = models.ForeignKey(PageVersion, models.PROTECT, null=True, related_name="+", db_index=False)

    objects = OrderQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["customer", "idempotency_key"], name=ONE_ORDER_FOR_A_KEY)]
        indexes = [
            models.Index(fields=["sale", "created_at"], name="orders_of_a_sale"),
            models.Index(fields=["sale", "expires_at"], condition=models.Q(status="held"), name="holds_of_a_sale"),
        ]
        permissions = [("fulfil_order", "Can mark an order fulfilled"), ("refund_order", "Can refund an order")]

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
    city = models.CharField(max_length=100)
    postal_code = models.CharField(max_length=20, blank=True)  # Some countries have none.
    country = models.CharField(max_length=2)

    class Meta:
        # For staff's searches. An address is written when payment starts, so checkout does not pay for it.
        indexes = [GinIndex(WORDS_OF_NAME, name="addresses_by_name", fastupdate=False)]

    def __str__(self) -> str:
        parts = [self.name, self.line1, self.line2, self.city, self.postal_code, countries().get(self.country)]
        return ", ".join(filter(None, parts))


def units_of(order_ids: Collection[uuid.UUID]) -> dict[int, int]:
    """By offer id."""
    lines = OrderLine.objects.filter(order__in=order_ids)
    return dict(lines.order_by().values_list("offer").annotate(models.Sum("quantity")))
