import hashlib
import secrets
from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from shop.orders.models import Order
from shop.sales.models import Offer, Sale

LINE_ORDER = ("place", "id")  # Those who were drawn, and then those who joined: an empty place sorts last.


class State(models.TextChoices):
    ENTERED = "entered"  # In a raffle that has yet to draw.
    WAITING = "waiting"  # In line, and counted in `Stock.waiting`.
    OFFERED = "offered"  # Its order says what came of that.
    LEFT = "left"
    REMOVED = "removed"  # By staff.
    PASSED_OVER = "passed_over"
    CLOSED = "closed"  # The line ended before their turn.


class EntryQuerySet(models.QuerySet["Entry"]):
    def waiting(self) -> Self:
        return self.filter(state=State.WAITING).order_by(*LINE_ORDER)

    def unsettled(self) -> Self:
        return self.filter(state__in=[State.ENTERED, State.WAITING])


class Entry(models.Model):
    """One person in a raffle or on a waiting list, for one unit of an offer."""

    sale = models.ForeignKey(Sale, models.PROTECT, related_name="entries")
    offer = models.ForeignKey(Offer, models.PROTECT, related_name="entries")
    customer = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="entries", db_index=False)
    ticket = models.UUIDField(null=True, help_text="Stands for a raffle's entry in the published list.")
    place = models.PositiveIntegerField(null=True, help_text="As drawn, among its offer's entries.")
    state = models.CharField(max_length=16, choices=State)
    order = models.OneToOneField(Order, models.PROTECT, null=True, related_name="entry")
    created_at = models.DateTimeField(default=timezone.now)

    objects = EntryQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "entries"
        indexes = [
            models.Index(fields=["customer", "sale"], name="entries_of_a_customer"),
            models.Index(fields=["offer", *LINE_ORDER], condition=Q(state=State.WAITING), name="line_of_an_offer"),
            models.Index(fields=["sale"], condition=Q(state=State.ENTERED), name="entries_to_be_drawn"),
        ]

    def __str__(self) -> str:
        return f"Entry {self.pk}"

    @property
    def is_unsettled(self) -> bool:
        return self.state in {State.ENTERED, State.WAITING}


def new_seed() -> str:
    return secrets.token_hex(32)


class Draw(models.Model):
    """A raffle's evidence. It is there from before the first entry, and its seed is secret until `drawn_at`."""

    sale = models.OneToOneField(Sale, models.CASCADE, primary_key=True, related_name="draw")
    seed = models.CharField(max_length=64, default=new_seed, editable=False)
    committed_at = models.DateTimeField(default=timezone.now)
    drawn_at = models.DateTimeField(null=True)
    count = models.PositiveIntegerField(default=0, help_text="Entries that were drawn.")

    def __str__(self) -> str:
        return f"Draw of sale {self.pk}"

    @property
    def commitment(self) -> str:
        return hashlib.sha256(self.seed.encode()).hexdigest()

    @property
    def public_seed(self) -> str | None:
        return self.seed if self.drawn_at else None


class DrawnList(models.Model):
    """The anonymous entries as published, in CSV. It has a table of its own, since it can be megabytes."""

    draw = models.OneToOneField(Draw, models.CASCADE, primary_key=True, related_name="list")
    text = models.TextField()

    def __str__(self) -> str:
        return f"Entries of sale {self.pk}"


class Reminder(models.Model):
    """A customer has asked to be mailed before a sale opens."""

    sale = models.ForeignKey(Sale, models.CASCADE, related_name="reminders", db_index=False)
    customer = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="reminders")
    mailed_for = models.DateTimeField(null=True, help_text="The opening time that they were last told of.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["sale", "customer"], name="one_reminder_of_a_sale")]

    def __str__(self) -> str:
        return f"Reminder {self.pk}"
