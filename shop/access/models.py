from typing import Any, Self

from django.conf import settings
from django.db import models
from django.utils import timezone

from shop.accounts.models import MailboxOf
from shop.sales.models import Sale


class AccessCode(models.Model):
    """It admits one account. The code that everyone may use is `Sale.shared_code`."""

    sale = models.ForeignKey(Sale, models.CASCADE, related_name="access_codes", db_index=False)
    code = models.CharField(max_length=40)
    used_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["sale", "code"], name="one_of_each_code_in_a_sale")]

    def __str__(self) -> str:
        return f"Access code {self.pk}"


class Grant(models.Model):
    """A customer has given a right code for the sale, and is not asked again."""

    sale = models.ForeignKey(Sale, models.CASCADE, related_name="grants", db_index=False)
    customer = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="grants")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["sale", "customer"], name="one_grant_for_a_customer")]

    def __str__(self) -> str:
        return f"Grant {self.pk}"


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def to(self, mailboxes: Any) -> Self:
        """They are a list of `MailboxOf`, or a query for them."""
        return self.alias(mailbox=MailboxOf("email")).filter(mailbox__in=mailboxes)


class Invitation(models.Model):
    """Whoever has confirmed this address, or an alias of it, needs no code."""

    sale = models.ForeignKey(Sale, models.CASCADE, related_name="invitations")
    email = models.EmailField()  # In lower case.

    objects = InvitationQuerySet.as_manager()

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(MailboxOf("email"), "sale", name="one_invitation_for_a_mailbox")]

    def __str__(self) -> str:
        return f"Invitation {self.pk}"
