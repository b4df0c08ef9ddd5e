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
from shop.orders.sums import Kind


class LineIn(BaseModel):
    sku: Annotated[str, Field(min_length=1, max_length=SKU_LENGTH, pattern=r"^[^\x00-\x1f]+$")]
    quantity: Annotated[int, Field(ge=1, le=MOST_OF_A_LINE, strict=True)]
    price: Annotated[int | None, Field(ge=0, strict=True, description="The one that the buyer saw.")] = None


class OrderIn(BaseModel):
    # The docs page would otherwise make up a SKU from its pattern.
    model_config = {"json_schema_extra": {"examples": [{"lines": [{"sku": "CONSOLE", "quantity": 1}]}]}}

    lines: Annotated[list[LineIn], Field(min_length=1, max_length=MOST_LINES)]
    shipping_fee: Annotated[int | None, Field(ge=0, strict=True, description="The one that the buyer saw.")] = None


class LineOut(BaseModel):
    sku: str
    name: str
    price: int
    quantity: int


class AdjustmentOut(BaseModel):
    name: str
    kind: Kind
    amount: int = Field(description="A discount is negative.")
    included: bool = Field(description="A tax within the prices, which adds nothing to the total.")


class OrderOut(BaseModel):
    id: UUID
    status: Status
    payment_status: PaymentStatus
    expires_at: datetime
    shipping_fee: int
    discount: int
    tax: int
    adjustments: list[AdjustmentOut]
    total: int
    refunded: int
    refunded_tax: int
    carrier: str
    tracking_number: str
    tracking_url: str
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
            discount=order.discount,
            tax=order.tax,
            adjustments=[AdjustmentOut(**line._asdict()) for line in order.sum_lines],
            total=order.total,
            refunded=order.refunded,
            refunded_tax=order.refunded_tax,
            carrier=order.carrier,
            tracking_number=order.tracking_number,
            tracking_url=order.tracking_url,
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
    city: Annotated[str, Field(max_length=100)] = ""
    region: Annotated[str, Field(max_length=100, description="Its code, such as TX or NSW, or its name.")] = ""
    postal_code: Annotated[str, Field(max_length=20)] = ""
    country: Annotated[
        str, Field(max_length=200, description="An ISO 3166 code, such as VN."), AfterValidator(str.upper)
    ]
    phone: Annotated[str, Field(max_length=40)] = ""


class AddressChange(BaseModel):
    address: AddressIn


class PaymentIn(AddressChange):
    discount_code: Annotated[
        str | None, Field(max_length=200, description="Left out, the order keeps its code. Empty takes it off.")
    ] = None
    total: Annotated[int | None, Field(strict=True, description="The one that the buyer has agreed to.")] = None


class PaymentOut(BaseModel):
    url: str
