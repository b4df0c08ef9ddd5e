"""An address that was sent too late, for the session or for the hold, waits in a cookie for the next form.

The shop stores nothing of it, since it may not know whose it is.
"""

from collections.abc import Callable
from functools import wraps
from uuid import UUID

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from shop.orders.models import ADDRESS_FIELDS, Order, Status

COOKIE = "typed_address"
SECONDS_KEPT = 60 * 60
LONGEST = 2400  # It shares NGINX's 4 KB with the other headers.


def sign_in_keeping_address(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """As `login_required`."""

    @wraps(view)
    def checked(request: HttpRequest, order_id: UUID) -> HttpResponse:
        if request.user.is_authenticated:
            return view(request, order_id)
        return keep_address(request, redirect_to_login(request.get_full_path()), order_id)

    return checked


def typed_in(request: HttpRequest) -> dict[str, str]:
    names = (*ADDRESS_FIELDS, "discount_code")
    return {name: request.POST[name].replace("\0", "") for name in names if name in request.POST}


def keep_address(request: HttpRequest, response: HttpResponse, order_id: UUID) -> HttpResponse:
    if any((typed := typed_in(request)).values()):
        text = signing.dumps([str(order_id), typed], salt=COOKIE, compress=True)
        if len(text) <= LONGEST:
            _set(response, text, SECONDS_KEPT)
    return response


def kept_address(request: HttpRequest, order: Order) -> dict[str, str] | None:
    """For the order that it was typed for, or for a new hold of the same customer's."""
    if request.method == "POST" or COOKIE not in request.COOKIES:
        return None
    try:
        order_id, typed = signing.loads(request.COOKIES[COOKIE], salt=COOKIE, max_age=SECONDS_KEPT)
    except signing.BadSignature:
        return None
    is_new_hold = order.status == Status.HELD and not hasattr(order, "address")
    theirs = Order.objects.filter(id=order_id, customer=order.customer_id)
    return dict(typed) if order_id == str(order.id) or (is_new_hold and theirs.exists()) else None


def forget_address(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    if COOKIE in request.COOKIES:
        _set(response, "", 0)
    return response


def _set(response: HttpResponse, text: str, seconds: int) -> None:
    secure = settings.SESSION_COOKIE_SECURE
    response.set_cookie(COOKIE, text, seconds, path=reverse("orders"), secure=secure, httponly=True, samesite="Lax")
