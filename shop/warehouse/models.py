import base64
import secrets
import uuid

from django.conf import settings
from django.contrib.auth.models import Group
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from shop.orders.models import Order, OrderQuerySet


class Batch(models.Model):
    """Orders that staff sent to the warehouse together. Its file can be fetched again."""

    sent_at = models.DateTimeField(unique=True)  # Its orders have the same time.
    sent_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    size = models.PositiveIntegerField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Batch {self.pk}"

    @property
    def orders(self) -> OrderQuerySet:
        return Order.objects.filter(sent_to_warehouse_at=self.sent_at)


class TrackingFile(models.Model):
    """What the warehouse says that it has shipped. Nothing happens until staff have seen it and confirmed."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.CharField(max_length=255)
    notes = models.JSONField(default=list)
    uploaded_at = models.DateTimeField(default=timezone.now)
    confirmed_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name


class Parcel(models.Model):
    """An order in a tracking file, or a line that names none."""

    class State(models.TextChoices):
        READY = "ready"
        SHIPPED = "shipped"
        KNOWN = "known"  # The order had this tracking number already.
        LEFT_OUT = "left_out"

    file = models.ForeignKey(TrackingFile, models.CASCADE, related_name="parcels")
    line = models.PositiveIntegerField()
    order = models.ForeignKey(Order, models.CASCADE, null=True, related_name="+")
    carrier = models.CharField(blank=True)
    tracking_number = models.CharField(blank=True)
    tracking_url = models.CharField(blank=True)
    state = models.CharField(choices=State, default=State.READY)
    problem = models.TextField(blank=True)

    class Meta:
        default_permissions = ()
        ordering = ["line"]

    def __str__(self) -> str:
        return f"Line {self.line}"


class ApiKey(models.Model):
    name = models.CharField(max_length=100, help_text="Who or what uses it. It is shown beside all that it does.")
    role = models.ForeignKey(Group, models.PROTECT, related_name="+", help_text="The key may do what this role may.")
    digest = models.CharField(max_length=64, unique=True, editable=False)
    start = models.CharField("starts with", max_length=12, editable=False)
    created_at = models.DateTimeField("made", default=timezone.now, editable=False)
    used_at = models.DateTimeField("last used", null=True, editable=False)
    revoked_at = models.DateTimeField("revoked", null=True, editable=False)

    class Meta:
        verbose_name = "API key"
        default_permissions = ()  # Making a key gives a role away, which only a superuser may do.

    def __str__(self) -> str:
        return f"{self.name} ({self.start}…)"

    def may(self, permission: str) -> bool:
        app, _, codename = permission.partition(".")
        return self.role.permissions.filter(content_type__app_label=app, codename=codename).exists()


class ApiAction(models.Model):
    """What a key did to an order. The admin's own log has room only for people."""

    key = models.ForeignKey(ApiKey, models.PROTECT, related_name="+")
    order = models.ForeignKey(Order, models.CASCADE, related_name="api_actions")
    text = models.CharField()
    made_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.text


def new_secret() -> str:
    return "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()


class Webhook(models.Model):
    url = models.CharField("URL", max_length=500)
    events = ArrayField(models.CharField())
    is_active = models.BooleanField("active", default=True, help_text="Events are not kept for it while this is off.")
    is_warehouse = models.BooleanField(
        "this is the warehouse",
        default=False,
        help_text="A paid order then counts as with the warehouse once it is sent here, so its address is fixed.",
    )
    secret = models.CharField("signing secret", default=new_secret, editable=False)
    resting_until = models.DateTimeField(null=True, editable=False)  # After a call that timed out.

    def __str__(self) -> str:
        return self.url.partition("?")[0]  # A query may hold a token.


class Delivery(models.Model):
    """One event for one webhook, with its attempts. The body is made anew for each, so no address is kept here."""

    class State(models.TextChoices):
        WAITING = "waiting"
        DELIVERED = "delivered"
        FAILED = "failed"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries")
    order = models.ForeignKey(Order, models.CASCADE, related_name="deliveries")
    event = models.CharField()
    amount = models.PositiveBigIntegerField(default=0)
    happened_at = models.DateTimeField(db_index=True)
    state = models.CharField(choices=State, default=State.WAITING)
    attempts = models.PositiveIntegerField(default=0)
    answers = models.JSONField(default=list)  # For each attempt, its time and what came of it.
    next_attempt_at = models.DateTimeField("next attempt", null=True)

    class Meta:
        verbose_name, verbose_name_plural = "webhook delivery", "webhook deliveries"
        default_permissions = ["view", "delete"]  # Deleting a webhook takes its log with it.
        permissions = [("resend_delivery", "Can send a webhook again")]
        indexes = [models.Index(fields=["webhook"], condition=models.Q(state="failed"), name="failed_deliveries")]

    def __str__(self) -> str:
        return f"order.{self.event} for {self.order_id.hex[:8].upper()}"
