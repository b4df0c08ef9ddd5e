"""What a shopper is about to order is all in the buy form's address, so that it lasts through a sign-in and a queue:

/sales/midnight/buy/?sku=A&sku=B&units=1&units=2&key=…

Where that would be too long to redirect to, offers' ids stand in for the SKUs: `?offer=12&offer=15&units=1&…`.
"""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from django.http import HttpRequest, QueryDict
from django.urls import reverse
from django.utils.http import urlencode

from shop.checkout.request import MOST_LINES

LONGEST_QUERY = 1000  # As a sign-in's `next` it is quoted again, and grows by up to two thirds.


class Wanted(NamedTuple):
    """A line of the address, which has the SKU, the id, or both."""

    sku: str
    offer_id: int | None
    units: int


def wanted_in(query: QueryDict) -> list[Wanted]:
    """Nothing, if there are more lines than an order may have."""
    skus, units = query.getlist("sku"), query.getlist("units")
    names: list[tuple[str, int | None]] = [(sku, None) for sku in skus]
    names = names or [("", whole_number(each)) for each in query.getlist("offer")]
    if len(names) > MOST_LINES:
        return []
    counts = map(whole_number, units)
    return [Wanted(sku, offer_id, next(counts, None) or 1) for sku, offer_id in names]


def query_for(lines: Iterable[Wanted], key: str = "") -> dict[str, Any]:
    lines = list(lines)
    rest = {"units": [line.units for line in lines]} | ({"key": key} if key else {})
    by_sku = {"sku": [line.sku for line in lines]} | rest
    if all(line.sku for line in lines) and len(urlencode(by_sku, doseq=True)) <= LONGEST_QUERY:
        return by_sku
    return {"offer": [line.offer_id or 0 for line in lines]} | rest


def buy_url(slug: str, lines: Iterable[Wanted], key: str = "") -> str:
    return reverse("buy", args=[slug], query=query_for(lines, key))


def key_of(request: HttpRequest) -> str:
    """The idempotency key that the form sent, or else the one in the page's address, or nothing."""
    return request.POST.get("key", "").strip() or key_in(request.GET)


def key_in(query: QueryDict) -> str:
    key = query.get("key", "")
    return key if re.fullmatch(r"[\w-]{1,64}", key, re.ASCII) else ""


def whole_number(text: str) -> int | None:
    return int(text) if re.fullmatch(r"[0-9]{1,18}", text.strip()) else None
