from django.conf import settings
from django.db import models
from django.utils import timezone

from shop.sales.models import Offer
from shop.snapshots.availability import Level

NEVER_OVERSOLD = "stock_is_never_oversold"
LINE_COMES_FIRST = "stock_goes_to_the_line_first"
MOST_UNITS = 1_000_000_000


class Stock(models.Model):
    """The one row that buyers race for. It is narrow, and no column that changes is indexed."""

    offer = models.OneToOneField(Offer, models.CASCADE, primary_key=True, related_name="stock")
    available = models.IntegerField(default=0)
    held = models.PositiveIntegerField(default=0)
    sold = models.PositiveIntegerField(default=0)
    waiting = models.PositiveIntegerField(default=0, db_default=0, help_text="People in line: see shop/entries/.")
    # Checkout takes only what is available, so no strategy needs to know of lines.
    kept = models.IntegerField(default=0, db_default=0, help_text="Of the held units, those with no order yet.")
    version = models.BigIntegerField(default=0, help_text="Rises with every change.")
    fence = models.BigIntegerField(default=0, help_text="The newest Redis lock token that has written here.")

    class Meta:
        verbose_name_plural = "stock"
        constraints = [
            models.CheckConstraint(condition=models.Q(available__gte=0), name=NEVER_OVERSOLD),
            models.CheckConstraint(
                condition=models.Q(available__lte=0) | models.Q(kept=models.F("waiting")), name=LINE_COMES_FIRST
            ),
        ]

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
        if self.available + self.kept + units < 0:
            return f"Only {self.available + self.kept:,} are available to remove."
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
