"""An order as the staff API and webhooks give it: all that its buyer gets, and what it takes to ship it."""

from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from pydantic import BaseModel, Field

from shop.orders.models import ADDRESS_FIELDS, Order, OrderLine, PaymentStatus, Status
from shop.orders.steps import CONTESTED
from shop.payments.refunding import units_left


class StaffLine(BaseModel):
    id: int
    sku: str
    name: str
    price: int
    quantity: int
    refunded_quantity: int
    to_ship: int = Field(description="The units to pack: 0 once the order has shipped, or while it may not.")


class StaffAdjustment(BaseModel):
    name: str
    amount: int
    kind: str
    included: bool


class StaffOrder(BaseModel):
    id: UUID
    number: str
    sale: str
    email: str | None
    status: Status
    payment_status: PaymentStatus
    dispute: str
    is_test: bool
    can_ship: bool
    currency: str
    lines: list[StaffLine]
    adjustments: list[StaffAdjustment]
    shipping_fee: int
    discount: int
    discount_code: str
    tax: int
    total: int
    refunded: int
    refunded_tax: int
    charged_back: int
    address: dict[str, str] | None = Field(description=f"With {', '.join(ADDRESS_FIELDS)}.")
    carrier: str
    tracking_number: str
    tracking_url: str
    created_at: datetime
    expires_at: datetime
    paid_at: datetime | None
    sent_to_warehouse_at: datetime | None
    shipped_at: datetime | None

    @classmethod
    def of(cls, order: Order) -> "StaffOrder":
        address, left = getattr(order, "address", None), units_left(order)
        can_ship = order.status == Status.PAID and order.dispute not in CONTESTED
        made = {
            "sale": order.sale.slug,
            "email": None if order.customer.erased_at else order.customer.email,
            "status": order.current_status,
            "can_ship": can_ship,
            "lines": [_line(line, left[line.id], can_ship) for line in order.lines.all()],
            "adjustments": [line._asdict() for line in order.sum_lines],
            "address": address and {part: getattr(address, part) for part in ADDRESS_FIELDS},
        }
        return cls.model_validate({name: getattr(order, name) for name in cls.model_fields.keys() - made} | made)


def order_document(order_id: UUID) -> dict[str, Any]:
    """As it is now, ready for JSON."""
    return StaffOrder.of(whole_orders().get(id=order_id)).model_dump(mode="json")


def whole_orders() -> QuerySet[Order]:
    return Order.objects.select_related("customer", "sale", "address").prefetch_related("lines", "refunds")


def _line(line: OrderLine, left: int, can_ship: bool) -> StaffLine:
    stored = {name: getattr(line, name) for name in ("id", "sku", "name", "price", "quantity")}
    return StaffLine(**stored, refunded_quantity=line.quantity - left, to_ship=left if can_ship else 0)
