"""Discount codes, and who has their uses."""

from collections.abc import Iterator

from django.db.models import F, QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from shop.infra.ratelimits.enforcing import counted_as_a_guess
from shop.infra.refusals import Invalid, Refusal
from shop.orders.models import Order
from shop.orders.steps import CannotBePaid
from shop.orders.sums import DELIVERY, fraction_of

from .bills import Adjustment, Bill
from .models import CodeUse, DiscountCode, hold_has_ended, plain_code


class CodeUsedUp(Refusal):
    code = "code_used_up"
    message = gettext_noop("This code has been used up.")


def apply_code(bill: Bill) -> Iterator[Adjustment]:
    if not (code := bill.code):
        return
    goods = sum(bill.owed_for_goods().values())
    if code.percent:
        off = fraction_of(goods, int(code.percent * 100), 100 * 100)
        yield Adjustment(gettext_noop("Discount"), -off, note=code.code)
    elif code.amount:
        bill.check_currency()
        yield Adjustment(gettext_noop("Discount"), -min(code.amount, goods), note=code.code)
    if code.free_shipping:
        off = min(bill.shipping, bill.owed()[DELIVERY])
        yield Adjustment(gettext_noop("Free shipping"), -off, note=code.code, shares={DELIVERY: -off})


def code_of(order: Order) -> DiscountCode | None:
    """The one that it has, which stays good for the rest of its hold."""
    return DiscountCode.objects.filter(uses__order=order).first() if order.discount_code else None


def find_code(order: Order, text: str | None) -> DiscountCode | None:
    """For None, the code that the order has. For empty text, no code."""
    wanted = order.discount_code if text is None else plain_code(text)
    if not wanted or wanted == order.discount_code:
        return code_of(order) if wanted else None
    codes, now = DiscountCode.objects.of_sale(order.sale_id).filter(code=wanted), timezone.now()
    code = codes.exclude(starts_at__gt=now).order_by(F("sale").asc(nulls_last=True)).first()
    if code is None:
        raise Invalid({"discount_code": _("There is no such code for this sale.")})
    if code.ends_at and code.ends_at <= now:
        raise Invalid({"discount_code": _("This code has expired.")})
    return code


def guess_code(request: HttpRequest, order: Order, text: str | None) -> DiscountCode | None:
    """`find_code` for what a buyer has typed. Wrong codes are rate limited."""
    if text is None or plain_code(text) in {"", order.discount_code}:
        return find_code(order, text)
    with counted_as_a_guess(request, "discount"):
        return find_code(order, text)


def check_uses(order: Order, code: DiscountCode) -> None:
    """For a preview. It takes nothing, so `take_use` may yet refuse."""
    if code.code != order.discount_code:
        for uses, most, refusal in _limits(order, code):
            if uses.exclude(hold_has_ended()).count() >= most:
                raise refusal


def take_use(order: Order, code: DiscountCode) -> None:
    """While the order and its customer are locked. An order that has a use of this code keeps it."""
    if code.max_uses is not None:
        _lock(code)
    if CodeUse.objects.filter(order=order, code=code, released=False).exists():
        return
    for uses, most, refusal in _limits(order, code):
        if uses.count() >= most:
            # Marked, and not merely left out of the count: money may yet come for one, on a node with a slower clock.
            uses.filter(hold_has_ended()).update(released=True)
            if uses.count() >= most:
                raise refusal
    CodeUse.objects.update_or_create(order=order, defaults={"code": code, "released": False})


def keep_code(order: Order) -> None:
    """Before a locked order is paid for. `CannotBePaid` if its hold ended and its use went to someone else."""
    if code := code_of(order):
        try:
            take_use(order, code)
        except CodeUsedUp as error:
            raise CannotBePaid from error


def _lock(code: DiscountCode) -> None:
    """Buyers on other nodes may want its last use too."""
    DiscountCode.objects.select_for_update(no_key=True).get(pk=code.pk)


def _limits(order: Order, code: DiscountCode) -> Iterator[tuple[QuerySet[CodeUse], int, CodeUsedUp]]:
    uses = code.uses.filter(released=False)
    if code.uses_per_customer is not None:
        refusal = CodeUsedUp(_("You have already used this code on another order."))
        yield uses.filter(order__customer=order.customer_id), code.uses_per_customer, refusal
    if code.max_uses is not None:
        yield uses, code.max_uses, CodeUsedUp()
