"""The basket is a cookie, such as `12x1.15x2`: offers' ids and units. It holds no stock, so it needs no signature."""

import re

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from shop.checkout.request import MOST_OF_A_LINE

COOKIE = "basket"  # page.js reads it too.
MOST_LINES = 20  # Checking out puts them all in an address.
SECONDS_KEPT = 14 * 24 * 60 * 60

type Basket = dict[int, int]


def read_basket(request: HttpRequest) -> Basket:
    """Whatever makes no sense is left out."""
    parts = request.COOKIES.get(COOKIE, "").split(".")[:MOST_LINES]
    lines = (re.fullmatch(r"(\d{1,18})x([1-9]\d{0,3})", part, re.ASCII) for part in parts)
    return {int(line[1]): min(int(line[2]), MOST_OF_A_LINE) for line in lines if line}


def keep_basket(request: HttpRequest, response: HttpResponse, basket: Basket) -> HttpResponse:
    text = ".".join(f"{offer_id}x{units}" for offer_id, units in basket.items() if units)
    if text != request.COOKIES.get(COOKIE, ""):
        seconds = SECONDS_KEPT if text else 0
        response.set_cookie(COOKIE, text, max_age=seconds, secure=settings.SESSION_COOKIE_SECURE, samesite="Lax")
    return response
