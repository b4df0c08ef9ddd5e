"""Who has access to a sale, and how a code gives it."""

from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext_noop

from shop.accounts.identity import Identity
from shop.accounts.models import MailboxOf, User
from shop.eligibility.rules import Attempt
from shop.infra.ratelimits.enforcing import counted_as_a_guess
from shop.infra.refusals import Refusal
from shop.sales.gone import refusing_what_is_gone
from shop.sales.models import Sale
from shop.snapshots.availability import SaleTerms

from .codes import plain_code
from .models import AccessCode, Grant, Invitation


class AccessNeeded(Refusal):
    code, status = "access_needed", 403
    message = gettext_noop("This sale needs an access code or an invitation.")


class WrongCode(Refusal):
    code, status = "wrong_code", 422
    message = gettext_noop("That is not an access code for this sale. Check it, and try again.")


class CodeTaken(Refusal):
    code = "code_used_up"
    message = gettext_noop("Another account has used this code. If that is yours, sign in with it.")


def require_access(attempt: Attempt) -> None:
    """A buying rule."""
    if lacks_access(attempt.sale, attempt.shopper):
        raise AccessNeeded


def lacks_access(sale: SaleTerms, shopper: Identity) -> bool:
    """One query while the sale is private, and otherwise none."""
    if not sale.is_private(timezone.now()):
        return False
    grants = Grant.objects.filter(sale=sale.id, customer=shopper.user_id)
    confirmed = User.objects.filter(pk=shopper.user_id, emailaddress__verified=True)
    invitations = Invitation.objects.filter(sale=sale.id).to(confirmed.values(box=MailboxOf("emailaddress__email")))
    return not grants.values("id").union(invitations.values("id"), all=True).exists()


def guess_code(request: HttpRequest, sale: SaleTerms, shopper: Identity, text: str) -> None:
    """Give the shopper access, or raise. Someone who needs no code uses none up. Wrong codes are rate limited."""
    if lacks_access(sale, shopper):
        with counted_as_a_guess(request, "access"):
            use_code(sale.id, shopper.confirm(), text)


@refusing_what_is_gone()
def use_code(sale_id: int, customer: User, text: str) -> None:
    code = plain_code(text)
    shared = plain_code(Sale.objects.values_list("shared_code", flat=True).filter(pk=sale_id).first() or "")
    with transaction.atomic(durable=True):
        # First, so that a second tap waits here, and spends no second code.
        _, is_new = Grant.objects.get_or_create(sale_id=sale_id, customer=customer)
        if not is_new or (shared and constant_time_compare(code, shared)) or _claim(sale_id, code, customer):
            return
        raise CodeTaken if AccessCode.objects.filter(sale=sale_id, code=code).exists() else WrongCode


def _claim(sale_id: int, code: str, customer: User) -> bool:
    # Another account may be giving the same code on another node: only one finds it unused.
    return bool(AccessCode.objects.filter(sale=sale_id, code=code, used_by=None).update(used_by=customer))
