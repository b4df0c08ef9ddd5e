from django.conf import settings
from django.db import models
from django.utils import timezone

from shop.sales.models import Sale


class JournalEntry(models.Model):
    """Something that staff did to a sale. It is committed with the change that it tells of."""

    sale = models.ForeignKey(Sale, models.CASCADE, related_name="journal")
    text = models.TextField()
    made_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    made_at = models.DateTimeField(default=timezone.now)
    key = models.UUIDField(null=True, unique=True, help_text="Set where doing the same again would do harm.")

    class Meta:
        ordering = ["-id"]
        verbose_name_plural = "journal"
        default_permissions = ()

    def __str__(self) -> str:
        return self.text


class LatestAudit(models.Model):
    """The last audit that was asked for in a sale's control room."""

    sale = models.OneToOneField(Sale, models.CASCADE, primary_key=True, related_name="latest_audit")
    asked_at = models.DateTimeField()
    finished_at = models.DateTimeField(null=True)
    difference_count = models.PositiveIntegerField(default=0)
    first_differences = models.JSONField(default=list)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Audit of {self.asked_at}"
