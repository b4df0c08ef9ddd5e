"""What the API takes and gives. Amounts are integers of the currency's smallest unit.

These are plain pydantic models: django-ninja's `Schema` reads each field through Python, which checkout would feel.
"""

from collections.abc import Iterable
from datetime import datetime
from typing import Annotated
from uuid import UUID

from pydantic import AfterValidator, BaseModel, Field

from shop.catalog.models import SKU_LENGTH
from shop.checkout.request import MOST_LINES, MOST_OF_A_LINE
from shop.orders.models import Order, OrderLine, PaymentStatus, Status


class LineIn(BaseModel):
    sku: Annotated[str, Field(min_length=1, max_length=SKU_LENGTH, pattern=r"^[^\x00-\x1f]+$")]
    quantity: Annotated[int, Field(ge=1, le=MOST_OF_A_LINE, strict=True)]


class OrderIn(BaseModel):
    lines: Annotated[list[LineIn], Field(min_length=1, max_length=MOST_LINES)]


class LineOut(BaseModel):
    sku: str
    name: str
    price: int
    quantity: int


class OrderOut(BaseModel):
    id: UUID
    status: Status
    payment_status: PaymentStatus
    expires_at: datetime
    shipping_fee: int
    total: int
    currency: str
    lines: list[LineOut]

    @classmethod
    def of(cls, order: Order, lines: Iterable[OrderLine] | None = None) -> "OrderOut":
        return cls(
            id=order.id,
            status=order.current_status,
            payment_status=PaymentStatus(order.payment_status),
            expires_at=order.expires_at,
            shipping_fee=order.shipping_fee,
            total=order.total,
            currency=order.currency,
            lines=[LineOut.model_validate(line, from_attributes=True) for line in lines or order.lines.all()],
        )


class OrderList(BaseModel):
    items: list[OrderOut]
    count: int


AddressText = Annotated[str, Field(max_length=200)]


class AddressIn(BaseModel):
    name: AddressText
    line1: AddressText
    line2: AddressText = ""
    city: Annotated[str, Field(max_length=100)]
    postal_code: Annotated[str, Field(max_length=20)] = ""
    country: Annotated[
        str, Field(max_length=200, description="An ISO 3166 code, such as VN."), AfterValidator(str.upper)
    ]


class PaymentIn(BaseModel):
    address: AddressIn


class PaymentOut(BaseModel):
    url: str
