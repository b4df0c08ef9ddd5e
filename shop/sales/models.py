from datetime import UTC, datetime
from enum import StrEnum
from typing import Any, Self

from django.contrib.postgres.fields import ArrayField
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone

from shop.catalog.models import Variant
from shop.catalog.money import PriceField

from .countries import countries

LONGEST_HOLD = 23 * 60 * 60  # A Stripe Checkout page lasts less than a day.
SLOWEST_QUEUE, FASTEST_QUEUE = 0.001, 100_000
LONGEST_TURN = 60 * 60
OFFER_SECONDS = 12 * 60 * 60  # Its mail may come while they sleep.
# When a sale counts as published if nobody said. It is past on every node's clock, which "now" might not be.
LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)


class SaleState(StrEnum):
    UPCOMING = "upcoming"
    OPEN = "open"
    PAUSED = "paused"
    ENDED = "ended"

    @classmethod
    def at(cls, now: datetime, *, starts_at: datetime, ends_at: datetime | None, paused: bool) -> "SaleState":
        """The clock opens and ends a sale. No job has to run."""
        if ends_at and now >= ends_at:
            return cls.ENDED
        if now < starts_at:
            return cls.UPCOMING
        return cls.PAUSED if paused else cls.OPEN


class SaleQuerySet(models.QuerySet["Sale"]):
    def unfinished(self) -> Self:
        return self.exclude(ends_at__lte=timezone.now())

    def published(self) -> Self:
        """The only ones that shoppers may hear of."""
        return self.filter(published_at__lte=timezone.now())


class Sale(models.Model):
    name = models.CharField(max_length=200)
    slug = models.SlugField(unique=True, help_text="The last part of the sale's address.")
    former_slugs = ArrayField(models.SlugField(), default=list, db_default=[], blank=True, editable=False)
    description = models.TextField(blank=True)
    published_at = models.DateTimeField(
        null=True, blank=True, default=LONG_AGO, db_default=LONG_AGO, help_text="Until then, or if empty, a draft."
    )
    unlisted = models.BooleanField(
        default=False, db_default=False, help_text="It is left off the home page. Anyone with the link can see it."
    )
    hides_counts = models.BooleanField(
        "hide unit counts",
        default=False,
        db_default=False,
        help_text="Shoppers see whether something is left, and not how many.",
    )
    starts_at = models.DateTimeField(default=timezone.now)
    ends_at = models.DateTimeField(null=True, blank=True, help_text="Leave it empty for a sale with no end.")
    paused = models.BooleanField(default=False)
    limit = models.PositiveIntegerField(
        default=1,
        null=True,
        blank=True,
        validators=[MinValueValidator(1)],
        help_text="Units of each product that one customer may have. Leave it empty for no limit.",
    )
    hold_seconds = models.PositiveIntegerField(
        default=600,
        validators=[MinValueValidator(1), MaxValueValidator(LONGEST_HOLD)],
        help_text="How long an unpaid order keeps its units.",
    )
    shipping_fee = PriceField(default=0, help_text="For each order.")
    ships_to = ArrayField(
        models.CharField(max_length=2), default=list, blank=True, help_text="Choose none to ship everywhere."
    )
    needs_phone = models.BooleanField(
        "require a phone number", default=False, db_default=False, help_text="Some carriers will not deliver without."
    )
    lapse_limit = models.PositiveIntegerField(
        default=3,
        null=True,
        blank=True,
        validators=[MinValueValidator(1)],
        help_text="A customer who lets this many holds lapse in a day, or cancels them late, must wait to order again. "
        "Empty is no limit.",
    )
    queue_rate = models.FloatField(
        null=True,
        blank=True,
        validators=[MinValueValidator(SLOWEST_QUEUE), MaxValueValidator(FASTEST_QUEUE)],
        help_text="Shoppers let in each second. You can change it mid-sale. Leave it empty for no waiting room.",
    )
    turn_seconds = models.PositiveIntegerField(
        default=120,
        validators=[MinValueValidator(1), MaxValueValidator(LONGEST_TURN)],
        help_text="How long a shopper who is let in has to order.",
    )
    asks_challenge = models.BooleanField(
        "ask for a challenge",
        default=False,
        help_text="Before joining the queue, the browser must solve a puzzle. This needs JavaScript.",
    )
    draws_at = models.DateTimeField(
        null=True, blank=True, help_text="Makes the sale a raffle, which takes entries from its start until then."
    )
    has_waitlist = models.BooleanField(
        "keep a waiting list",
        default=False,
        db_default=False,
        help_text="Units that come back are offered to those on the list, in order.",
    )
    offer_seconds = models.PositiveIntegerField(
        default=OFFER_SECONDS,
        db_default=OFFER_SECONDS,
        validators=[MinValueValidator(1), MaxValueValidator(LONGEST_HOLD)],
        help_text="How long a raffle's winner, or the next on a waiting list, has to pay.",
    )
    needs_code = models.BooleanField(
        "only with an access code or an invitation",
        default=False,
        db_default=False,
        help_text="Anyone can see the sale, and only those with access can take part.",
    )
    shared_code = models.CharField(
        max_length=40, blank=True, default="", db_default="", help_text="One code that any number of shoppers can use."
    )
    public_at = models.DateTimeField(
        null=True, blank=True, help_text="From then on nobody needs a code. Leave it empty to need one throughout."
    )
    refuses_throwaway_mail = models.BooleanField(
        "refuse throwaway email addresses",
        default=False,
        db_default=False,
        help_text="Those at services that give anyone a mailbox for a few minutes.",
    )

    objects = SaleQuerySet.as_manager()

    class Meta:
        permissions = [("run_sale", "Can pause, resume, end and audit a sale, and set its admission rate")]

    def __str__(self) -> str:
        return self.name

    def save(self, *, update_fields: Any = None, **options: Any) -> None:
        """An address that shoppers may know goes on leading here. A draft's is forgotten."""
        if self.pk and (update_fields is None or "slug" in update_fields):
            known = Sale.objects.published().filter(pk=self.pk).values_list("former_slugs", "slug").first()
            if known:
                self.former_slugs = [slug for slug in (*known[0], known[1]) if slug != self.slug]
                update_fields = update_fields and [*update_fields, "former_slugs"]
        super().save(update_fields=update_fields, **options)

    def get_absolute_url(self) -> str:
        return reverse("sale", args=[self.slug])

    def clean(self) -> None:
        if self.starts_at and self.ends_at and self.ends_at <= self.starts_at:
            raise ValidationError({"ends_at": "A sale must end after it starts."})
        if self.asks_challenge and not self.queue_rate:
            raise ValidationError({"asks_challenge": "A challenge needs a waiting room. Give an admission rate too."})
        if self.draws_at and self.queue_rate:
            raise ValidationError({"draws_at": "A raffle has no waiting room: the order of entering does not count."})
        if self.draws_at and self.starts_at and self.draws_at <= self.starts_at:
            raise ValidationError({"draws_at": "Entries run from the start until the draw, so it must be later."})

    @property
    def state(self) -> SaleState:
        return SaleState.at(timezone.now(), starts_at=self.starts_at, ends_at=self.ends_at, paused=self.paused)

    @property
    def is_published(self) -> bool:
        return self.published_at is not None and self.published_at <= timezone.now()

    @property
    def state_for_staff(self) -> str:
        return self.state if self.is_published else "draft"

    @property
    def destinations(self) -> dict[str, str]:
        if not self.ships_to:
            return countries().copy()
        return {code: name for code, name in countries().items() if code in self.ships_to}


class OfferQuerySet(models.QuerySet["Offer"]):
    def on_sale(self) -> Self:
        return self.filter(withdrawn_at=None)


class Offer(models.Model):
    """A variant in a sale. Its units are in `inventory.Stock`."""

    sale = models.ForeignKey(Sale, models.CASCADE, related_name="offers")
    variant = models.ForeignKey(Variant, models.PROTECT, related_name="offers")
    price = PriceField()
    withdrawn_at = models.DateTimeField(null=True, blank=True, editable=False)  # Its orders stand.

    objects = OfferQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["sale", "variant"], name="one_offer_for_a_variant_in_a_sale")]

    def __str__(self) -> str:
        return str(self.variant)
