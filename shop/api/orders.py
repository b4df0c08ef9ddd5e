import json
import re
from collections.abc import Callable
from uuid import UUID

from django.http import HttpResponse, JsonResponse
from ninja import Header, Query, Router, Status
from ninja.decorators import decorate_view
from ninja.responses import NinjaJSONEncoder

from shop.checkout import placing
from shop.checkout.request import KEY_PATTERN, OrderRequest
from shop.infra.refusals import Invalid
from shop.orders import steps
from shop.orders.models import KEY_LENGTH, lines_of
from shop.orders.steps import find_order, orders_of

from . import problems
from .auth import SignedIn, identify
from .schemas import OrderIn, OrderList, OrderOut

router = Router(tags=["orders"])

IDEMPOTENCY_KEY = Header(alias="Idempotency-Key", max_length=KEY_LENGTH, pattern=KEY_PATTERN)
JSON = "application/json; charset=utf-8"
PAGE_SIZE, OFFSET = Query(100, ge=1, le=100), Query(0, ge=0, le=1_000_000)


def _shortcut(django_ninja: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """For the crowd's route alone, where django-ninja is a tenth of the time. It still explains a malformed request."""

    def view(request: SignedIn, slug: str) -> HttpResponse:
        key = request.META.get("HTTP_IDEMPOTENCY_KEY", "")
        try:
            body = OrderIn.model_validate(json.loads(request.body))
        except Exception:
            body = None
        if body is None or len(key) > KEY_LENGTH or not re.fullmatch(KEY_PATTERN, key):
            return django_ninja(request, slug=slug)
        try:
            request.auth = identify(request)
            answer = place_order(request, slug, body, key)
        except Exception as error:
            return problems.handle(request, error)
        return JsonResponse(answer.value.model_dump(), NinjaJSONEncoder, status=answer.status_code, content_type=JSON)

    return view


@router.post("/sales/{slug}/orders", response={201: OrderOut, 200: OrderOut})
@decorate_view(_shortcut)
def place_order(request: SignedIn, slug: str, body: OrderIn, key: str = IDEMPOTENCY_KEY) -> Status[OrderOut]:
    """Hold all of the lines, or none. Repeat it with the same key to get the same order."""
    quantities: dict[str, int] = {}
    for number, line in enumerate(body.lines):
        if line.sku in quantities:
            raise Invalid({f"lines.{number}.sku": f"{line.sku} is on an earlier line too."})
        quantities[line.sku] = line.quantity
    prices = {line.sku: line.price for line in body.lines if line.price is not None}
    wanted = OrderRequest(request.auth, slug, key, quantities, prices=prices, shipping_fee=body.shipping_fee)
    placed = placing.place_order(wanted)
    return Status(201 if placed.is_new else 200, OrderOut.of(placed.order, placed.lines))


@router.get("/orders", response=OrderList)
def list_orders(request: SignedIn, limit: int = PAGE_SIZE, offset: int = OFFSET) -> OrderList:
    """Your orders, newest first."""
    orders = orders_of(request.user.pk)
    return OrderList(items=[OrderOut.of(order) for order in orders[offset : offset + limit]], count=orders.count())


@router.get("/orders/{uuid:order_id}", response=OrderOut)
def get_order(request: SignedIn, order_id: UUID) -> OrderOut:
    return OrderOut.of(find_order(order_id=order_id, customer_id=request.user.pk), lines_of(order_id=order_id))


@router.post("/orders/{uuid:order_id}/cancel", response=OrderOut)
def cancel_order(request: SignedIn, order_id: UUID) -> OrderOut:
    """Give a held order's units back."""
    return OrderOut.of(steps.cancel_order(order_id=order_id, customer_id=request.user.pk))
