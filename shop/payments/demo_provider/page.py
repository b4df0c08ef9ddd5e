"""The page on which a buyer pays."""

import html
import time
from decimal import Decimal
from pathlib import Path
from string import Template

from babel.numbers import format_currency, get_currency_precision

from .records import Row
from .web import Response

TEMPLATE = Template(Path(__file__).with_name("page.html").read_text(encoding="utf-8"))
HEADERS = {
    "Content-Type": "text/html; charset=utf-8",
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",  # The page's address is all that it takes to use it.
}


def show(charge: Row, *, declined: bool = False) -> Response:
    amount = Decimal(charge["amount"]).scaleb(-get_currency_precision(charge["currency"]))
    values = {
        "amount": format_currency(amount, charge["currency"], locale="en"),
        "description": charge["description"],
        "return_url": charge["return_url"],
        "notice": _notice(charge, declined),
        "state": charge["state"],
        "hidden_if_paid": "hidden" if charge["state"] == "paid" else "",
    }
    return Response(200, TEMPLATE.substitute({name: html.escape(value) for name, value in values.items()}), HEADERS)


def _notice(charge: Row, declined: bool) -> str:
    if charge["state"] == "paid":
        return "This payment was refunded." if charge["refunded"] else "This is paid. You were charged once."
    if declined:
        return "The card was declined. Nothing was charged, and you can try again."
    if charge["state"] == "expired" or charge["expires_at"] < time.time():
        return "The shop's hold has ended. You can still pay, to see what the shop does with late money."
    return ""
