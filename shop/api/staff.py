"""For a warehouse's or a help desk's own programs, which send a key and not a session."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Literal
from uuid import UUID

from django.db.models import Q
from django.http import HttpRequest
from ninja import Query, Router, Status
from ninja.security import HttpBearer
from pydantic import BaseModel, ConfigDict, Field

from shop.catalog.money import format_money
from shop.checkout.request import MOST_LINES, MOST_OF_A_LINE
from shop.infra.refusals import Invalid, NotFound, NotSignedIn, Refusal
from shop.orders import steps
from shop.orders.models import Order, OrderQuerySet
from shop.orders.models import Status as OrderStatus
from shop.orders.tracking import TrackingForm
from shop.payments.refunding import refund_order
from shop.warehouse.documents import StaffOrder, whole_orders
from shop.warehouse.handing_over import hand_over
from shop.warehouse.keys import find_key
from shop.warehouse.models import ApiAction, ApiKey

from .orders import IDEMPOTENCY_KEY, PAGE_SIZE


class WithKey(HttpRequest):
    auth: ApiKey


class NotAllowed(Refusal):
    code, status = "not_allowed", 403


class NoKey(NotSignedIn):
    message = "Send a staff key that has not been revoked, as Authorization: Bearer KEY."

    @property
    def headers(self) -> dict[str, str]:
        return {"WWW-Authenticate": "Bearer"}


class StaffKey(HttpBearer):
    def __init__(self, permission: str) -> None:
        super().__init__()
        self.permission = permission

    def __call__(self, request: HttpRequest) -> ApiKey:
        if not isinstance(key := super().__call__(request), ApiKey):
            raise NoKey
        if not key.may(self.permission):
            raise NotAllowed(f"This key's role, {key.role}, lacks the permission {self.permission}.")
        return key

    def authenticate(self, request: HttpRequest, token: str) -> ApiKey | None:
        return find_key(token.strip())


LOOKS, SHIPS, REFUNDS = (StaffKey(f"orders.{may}_order") for may in ("view", "fulfil", "refund"))
router = Router(tags=["staff"])


class StaffOrderList(BaseModel):
    items: list[StaffOrder]
    next: UUID | None = Field(description="Send it as `after` for the next page.")


class TrackingIn(BaseModel):
    model_config = ConfigDict(extra="forbid")

    carrier: Annotated[str, Field(max_length=100)] = ""
    tracking_number: Annotated[str, Field(max_length=100)] = ""
    tracking_url: Annotated[str, Field(max_length=1000, description="For a carrier that the shop does not know.")] = ""


class RefundLineIn(BaseModel):
    sku: Annotated[str, Field(max_length=200)]
    quantity: Annotated[int, Field(ge=1, le=MOST_OF_A_LINE, strict=True)]


class RefundIn(BaseModel):
    """With no amount, lines or shipping, all that is left. So a null or a misspelt name is refused, and not skipped."""

    model_config = ConfigDict(extra="forbid")

    amount: Annotated[int, Field(ge=1, lt=2**63, strict=True, default_factory=int)]
    lines: Annotated[list[RefundLineIn], Field(min_length=1, max_length=MOST_LINES, default_factory=list)]
    shipping: Annotated[bool, Field(strict=True)] = False
    restock: Annotated[bool, Field(strict=True)] = False


class RefundOut(BaseModel):
    id: UUID
    amount: int
    state: str = Field(description="`owed` until the gateway has agreed, and then `made`, or `failed`.")
    order: StaffOrder


type Listed = Literal["held", "paid", "disputed", "fulfilled", "cancelled", "expired", "refunded"]
SLUG = Query(None, max_length=100, pattern=r"^[-a-zA-Z0-9_]+$")


@router.get("/staff/orders", response=StaffOrderList, auth=LOOKS)
def list_staff_orders(
    request: WithKey,
    status: Listed | None = None,
    sale: str | None = SLUG,
    with_warehouse: bool | None = None,
    after: UUID | None = None,
    limit: int = PAGE_SIZE,
) -> StaffOrderList:
    """Newest first. `paid` is those that may be shipped, so it leaves out the `disputed`."""
    orders = _with_status(status).order_by("-created_at", "-id")
    if sale:
        orders = orders.filter(sale__slug=sale)
    if with_warehouse is not None:
        orders = orders.filter(sent_to_warehouse_at__isnull=not with_warehouse)
    if after:  # Not an offset, which would skip orders as earlier ones are shipped.
        last = _find(after)
        orders = orders.filter(Q(created_at__lt=last.created_at) | Q(created_at=last.created_at, id__lt=last.id))
    ids = list(orders.values_list("id", flat=True)[: limit + 1])
    page = whole_orders().filter(id__in=ids[:limit]).order_by("-created_at", "-id")
    return StaffOrderList(items=list(map(StaffOrder.of, page)), next=ids[limit - 1] if ids[limit:] else None)


@router.get("/staff/orders/{uuid:order_id}", response=StaffOrder, auth=LOOKS)
def get_staff_order(request: WithKey, order_id: UUID) -> StaffOrder:
    return StaffOrder.of(_find(order_id))


@router.post("/staff/orders/{uuid:order_id}/accept", response=StaffOrder, auth=SHIPS)
def accept_order(request: WithKey, order_id: UUID) -> StaffOrder:
    """Say that the warehouse has it. The address in the answer is final. Repeating it is harmless."""
    hand_over(order_id, record=_noting(request, order_id, "Accepted by the warehouse"))
    answer = StaffOrder.of(order := _find(order_id))
    if not answer.can_ship:
        raise steps.why_not_shipped(order)
    return answer


@router.post("/staff/orders/{uuid:order_id}/fulfil", response=StaffOrder, auth=SHIPS)
def fulfil_order(request: WithKey, order_id: UUID, body: TrackingIn) -> StaffOrder:
    """Mark it as shipped, and mail the buyer. Repeating it with the same body is harmless."""
    if not (form := TrackingForm(body.model_dump())).is_valid():
        raise Invalid({name: str(problems[0]) for name, problems in form.errors.items()})
    _find(order_id)
    steps.fulfil_once(order_id=order_id, tracking=form.tracking, record=_noting(request, order_id, "Fulfilled"))
    return StaffOrder.of(_find(order_id))


@router.post("/staff/orders/{uuid:order_id}/refunds", response={201: RefundOut, 200: RefundOut}, auth=REFUNDS)
def make_refund(request: WithKey, order_id: UUID, body: RefundIn, key: str = IDEMPOTENCY_KEY) -> Status[RefundOut]:
    """Refund an amount, chosen lines, or those lines for that amount. The same key gives the same refund."""
    order, noted = _find(order_id), []
    ids, lines = {line.sku: line.id for line in order.lines.all()}, {}
    for number, line in enumerate(body.lines):
        if line.sku not in ids or ids[line.sku] in lines:
            raise Invalid({f"lines.{number}.sku": "Must be one of the order's, and on one line only."})
        lines[ids[line.sku]] = line.quantity
    done = "Refunded" + (
        f" {format_money(body.amount, order.currency)}" if body.amount else " a part" if lines or body.shipping else ""
    )
    note = _noting(request, order_id, done + (" and restocked" if body.restock else ""))
    refund = refund_order(
        order_id=order_id,
        amount=body.amount or None,
        lines=lines or None,
        shipping=body.shipping,
        restock=body.restock,
        key=key,
        record=lambda: noted.append(note()),
    )
    answer = RefundOut(id=refund.id, amount=refund.amount, state=refund.state, order=StaffOrder.of(_find(order_id)))
    return Status(201 if noted else 200, answer)


def _with_status(status: str | None) -> OrderQuerySet:
    orders = Order.objects.all()
    if status == "disputed":
        return orders.filter(dispute__in=steps.CONTESTED)
    if status == OrderStatus.PAID:
        return orders.filter(steps.TO_SHIP)
    return steps.with_current_status(orders, status) if status else orders


def _find(order_id: UUID) -> Order:
    if order := whole_orders().filter(id=order_id).first():
        return order
    raise NotFound("There is no such order.")


def _noting(request: WithKey, order_id: UUID, text: str) -> Callable[[], ApiAction]:
    return partial(ApiAction.objects.create, key=request.auth, order_id=order_id, text=text)
