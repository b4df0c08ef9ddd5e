"""The page on which a buyer pays."""

import html
import time
from decimal import Decimal
from pathlib import Path
from string import Template
from typing import Any

from babel.numbers import format_currency, get_currency_precision

from .records import Row
from .web import Response

TEMPLATE = Template(Path(__file__).with_name("page.html").read_text(encoding="utf-8"))
HEADERS = {
    "Content-Type": "text/html; charset=utf-8",
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",  # The page's address is all that it takes to use it.
}


def show(charge: Row, lines: list[Any], *, declined: bool = False) -> Response:
    values = {
        "amount": _money(charge["amount"], charge),
        "description": charge["description"],
        "return_url": charge["return_url"],
        "notice": _notice(charge, declined),
        "state": charge["state"],
        "hidden_if_paid": "hidden" if charge["state"] == "paid" else "",
    }
    rows = "".join(
        f'<tr class="{"included" if included else ""}"><th scope="row">{html.escape(name)}</th>'
        f"<td>{_money(amount, charge)}</td></tr>"
        for name, amount, included in lines
    )
    escaped = {name: html.escape(value) for name, value in values.items()}
    return Response(200, TEMPLATE.substitute(escaped, rows=rows), HEADERS)


def _money(amount: int, charge: Row) -> str:
    currency = charge["currency"]
    return format_currency(Decimal(amount).scaleb(-get_currency_precision(currency)), currency, locale="en")


def _notice(charge: Row, declined: bool) -> str:
    if 0 < charge["refunded"] < charge["amount"]:
        return f"This is paid, and {_money(charge['refunded'], charge)} of it was refunded."
    if charge["state"] == "paid":
        return "This payment was refunded." if charge["refunded"] else "This is paid. You were charged once."
    if declined:
        return "The card was declined. Nothing was charged, and you can try again."
    if charge["state"] == "expired" or charge["expires_at"] < time.time():
        return (
            "The shop's hold has ended, or its total has changed. "
            "You can still pay, to see what the shop does with late money."
        )
    return ""
