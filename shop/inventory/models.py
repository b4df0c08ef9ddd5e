from django.conf import settings
from django.db import models
from django.utils import timezone

from shop.sales.models import Offer
from shop.snapshots.availability import Level

NEVER_OVERSOLD = "stock_is_never_oversold"
MOST_UNITS = 1_000_000_000


class Stock(models.Model):
    """The one row that buyers race for. It is narrow, and no column that changes is indexed."""

    offer = models.OneToOneField(Offer, models.CASCADE, primary_key=True, related_name="stock")
    available = models.IntegerField(default=0)
    held = models.PositiveIntegerField(default=0)
    sold = models.PositiveIntegerField(default=0)
    version = models.BigIntegerField(default=0, help_text="Rises with every change.")
    fence = models.BigIntegerField(default=0, help_text="The newest Redis lock token that has written here.")

    class Meta:
        verbose_name_plural = "stock"
        constraints = [models.CheckConstraint(condition=models.Q(available__gte=0), name=NEVER_OVERSOLD)]

    def __str__(self) -> str:
        return f"{self.available:,} available, {self.held:,} held, {self.sold:,} sold"

    @property
    def level(self) -> Level:
        return Level(self.version, self.available, self.held, self.sold)

    def hold(self, units: int) -> None:
        """Change this copy of the row. Saving it safely is the checkout strategy's job."""
        self.available -= units
        self.held += units
        self.version += 1

    def problem_with(self, units: int) -> str | None:
        """Why this many units cannot be added or, if negative, removed."""
        if self.available + units < 0:
            return f"Only {self.available:,} are available to remove."
        if self.available + self.held + self.sold + units > MOST_UNITS:
            return f"An offer can have at most {MOST_UNITS:,} units."
        return None


class StockAdjustment(models.Model):
    """Units put up or withdrawn. The audit checks an offer's stock against their sum."""

    offer = models.ForeignKey(Offer, models.CASCADE, related_name="adjustments")
    units = models.IntegerField(help_text="How many to add. A negative number removes.")
    reason = models.CharField(max_length=200)
    made_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    made_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.units:+} {self.reason}"
