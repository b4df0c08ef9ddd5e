import unicodedata
from decimal import Decimal
from typing import Any, Self

from django.contrib.postgres.fields import ArrayField
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from shop.catalog.money import PriceField
from shop.orders import postal
from shop.orders.models import CODE_LENGTH, Order, Status
from shop.sales.countries import countries
from shop.sales.models import Sale

PERCENT = [MinValueValidator(Decimal(0)), MaxValueValidator(Decimal(100))]


def percent_text(percent: Decimal) -> str:
    return f"{percent.normalize():f}%"


def plain_code(text: str) -> str:
    """Without case or spaces, including the invisible ones that come along when a code is pasted."""
    letters = unicodedata.normalize("NFKC", text).casefold().upper()
    return "".join(each for each in letters if unicodedata.category(each)[0] not in "ZC")


class ForSales(models.QuerySet):
    def of_sale(self, sale_id: int) -> Self:
        """Its own, and those for every sale."""
        return self.filter(models.Q(sale=sale_id) | models.Q(sale=None))


def _sale_field() -> Any:
    return models.ForeignKey(
        Sale, models.CASCADE, null=True, blank=True, related_name="+", help_text="Leave it empty for every sale."
    )


class ShippingRate(models.Model):
    """What an order to a country, or to a zone of several, pays in place of its sale's shipping fee."""

    name = models.CharField(max_length=100, help_text="Only staff see it.")
    countries = ArrayField(models.CharField(max_length=2), default=list, blank=True)
    fee = PriceField(help_text="For each order.")
    free_from = PriceField(
        null=True, blank=True, help_text="Shipping is free when the goods cost this much or more, before any discount."
    )
    sale = _sale_field()

    objects = ForSales.as_manager()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        for other in ShippingRate.objects.filter(sale=self.sale_id).exclude(pk=self.pk):
            if shared := set(other.countries) & set(self.countries or ()):
                names = ", ".join(name for code, name in countries().items() if code in shared)
                raise ValidationError(f"The rate “{other}” already covers {names}.")
            if not other.countries and not self.countries:
                raise ValidationError(f"The rate “{other}” already covers all other countries.")


class TaxRate(models.Model):
    name = models.CharField(max_length=50, help_text="As buyers see it, such as VAT or GST.")
    country = models.CharField(max_length=2)
    region = models.CharField(
        max_length=100,
        blank=True,
        help_text="Such as TX. A region's rates replace its country's, so list every tax that is due there.",
    )
    percent = models.DecimalField(max_digits=7, decimal_places=4, validators=PERCENT)
    included = models.BooleanField(
        "included in prices", default=True, help_text="Otherwise it is added, once the address is known."
    )
    on_shipping = models.BooleanField("also on shipping and fees", default=True)
    sale = _sale_field()

    objects = ForSales.as_manager()

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["country", "region", "name", "sale"],
                nulls_distinct=False,
                name="one_rate_for_a_tax_in_a_place",
                violation_error_message="This place already has a tax of that name.",
            )
        ]

    def __str__(self) -> str:
        return f"{self.name} in {' '.join(filter(None, [self.country, self.region]))}"

    def clean(self) -> None:
        if self.region and self.country in countries():
            rules = postal.country(self.country)
            if not rules.regions:
                raise ValidationError({"region": "Addresses in this country have no list of regions. Leave it empty."})
            if not (code := rules.region_code(self.region)):
                raise ValidationError({"region": f"Give one of these, or its name: {', '.join(rules.regions)}."})
            self.region = code


class DiscountCode(models.Model):
    code = models.CharField(max_length=CODE_LENGTH, help_text="Buyers may type it in any case, and with spaces.")
    percent = models.DecimalField(
        "percent off", max_digits=5, decimal_places=2, null=True, blank=True, validators=PERCENT
    )
    amount = PriceField("amount off", null=True, blank=True)
    free_shipping = models.BooleanField(default=False)
    starts_at = models.DateTimeField(null=True, blank=True)
    ends_at = models.DateTimeField(null=True, blank=True)
    max_uses = models.PositiveIntegerField("number of uses", null=True, blank=True, help_text="Empty is no limit.")
    uses_per_customer = models.PositiveIntegerField(
        "uses for each customer",
        default=1,
        null=True,
        blank=True,
        validators=[MinValueValidator(1)],
        help_text="Empty is no limit.",
    )
    sale = _sale_field()

    objects = ForSales.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["code", "sale"],
                nulls_distinct=False,
                name="one_discount_for_a_code",
                violation_error_message="This code exists already.",
            )
        ]

    def __str__(self) -> str:
        return self.code

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.code = plain_code(self.code)
        super().save(*args, **kwargs)

    def clean(self) -> None:
        typed, self.code = self.code, plain_code(self.code)
        if typed and not 1 <= len(self.code) <= CODE_LENGTH:
            raise ValidationError({"code": f"Give 1 to {CODE_LENGTH} characters."})
        if self.percent and self.amount:
            raise ValidationError("Give a percentage or an amount, not both.")
        if not (self.percent or self.amount or self.free_shipping):
            raise ValidationError("Give a percentage, an amount or free shipping.")
        if self.starts_at and self.ends_at and self.ends_at <= self.starts_at:
            raise ValidationError({"ends_at": "A code must end after it starts."})


def hold_has_ended(order: str = "order") -> models.Q:
    """`order` is the path to it."""
    unpaid = models.Q(**{f"{order}__status__in": [Status.CANCELLED, Status.EXPIRED]})
    return unpaid | models.Q(**{f"{order}__status": Status.HELD, f"{order}__expires_at__lte": timezone.now()})


class CodeUse(models.Model):
    order = models.OneToOneField(Order, models.CASCADE, primary_key=True, related_name="+")
    code = models.ForeignKey(DiscountCode, models.PROTECT, related_name="uses")
    # Its hold ended and another order needed the use. Late money must then find a new one.
    released = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Use of {self.code}"
