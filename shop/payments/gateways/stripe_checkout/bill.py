"""An order's named lines, as Stripe's page shows them."""

from decimal import Decimal
from hashlib import sha256

from babel.numbers import format_currency, get_currency_precision
from stripe.params import CouponCreateParams
from stripe.params.checkout import SessionCreateParams, SessionCreateParamsLineItem

from ..interface import Line, PaymentRequest
from .amounts import is_chargeable, to_stripe

MOST_ITEMS = 100


def can_itemise(request: PaymentRequest) -> bool:
    lines = request.lines
    return 0 < len(lines) <= MOST_ITEMS and all(is_chargeable(x.amount, request.currency) or x.included for x in lines)


def itemised(request: PaymentRequest) -> SessionCreateParams:
    charged = [line for line in request.lines if line.amount >= 0 and not line.included]
    bill: SessionCreateParams = {"line_items": [_item(line, request.currency) for line in charged]}
    if discount := coupon(request):
        bill["discounts"] = [{"coupon": discount["id"]}]
    if included := [line for line in request.lines if line.included]:
        bill["custom_text"] = {"submit": {"message": _in_words(included, request.currency)}}
    return bill


def in_one_line(request: PaymentRequest) -> SessionCreateParams:
    """The total, with its parts in words beneath it."""
    item = _item(Line(request.description, request.amount), request.currency)
    if request.lines:
        item["price_data"]["product_data"]["description"] = _in_words(list(request.lines), request.currency)
    return {"line_items": [item]}


def coupon(request: PaymentRequest) -> CouponCreateParams | None:
    """Stripe has no negative line. Equal discounts share a coupon, which no buyer can enter by hand."""
    discounts = [line for line in request.lines if line.amount < 0 and not line.included]
    if not discounts:
        return None
    name, amount = ", ".join(line.name for line in discounts)[:40], -sum(line.amount for line in discounts)
    return {
        "id": sha256(f"{name} {amount} {request.currency}".encode()).hexdigest()[:32],
        "name": name,
        "amount_off": to_stripe(amount, request.currency),
        "currency": request.currency.lower(),
    }


def _item(line: Line, currency: str) -> SessionCreateParamsLineItem:
    return {
        "quantity": 1,
        "price_data": {
            "currency": currency.lower(),
            "unit_amount": to_stripe(line.amount, currency),
            "product_data": {"name": line.name[:250]},
        },
    }


def _in_words(lines: list[Line], currency: str) -> str:
    def money(amount: int) -> str:
        # Not in the request's language, since a repeated call must be the same call.
        return format_currency(Decimal(amount).scaleb(-get_currency_precision(currency)), currency, locale="en")

    return "; ".join(f"{line.name}: {money(line.amount)}" for line in lines)[:1200]
