from datetime import datetime
from typing import Annotated

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from ninja import Router
from pydantic import BaseModel, Field

from shop.infra.edge import shared_for_a_second
from shop.sales.models import SaleState
from shop.snapshots.availability import Availability
from shop.snapshots.reading import current_availability
from shop.waiting.progress import Queue

router = Router(tags=["sales"])


class OfferOut(BaseModel):
    sku: str
    name: str
    price: int
    available: int
    held: int
    sold: int


class SaleOut(BaseModel):
    state: SaleState
    starts_at: datetime
    ends_at: datetime | None
    limit: int | None
    currency: str
    shipping_fee: int
    ships_to: Annotated[list[str], Field(description="ISO 3166 codes. Empty means everywhere.")]
    hides_counts: Annotated[
        bool, Field(description="If so, `available` is 1 for any number, `held` 1 if all are held, and `sold` 0.")
    ]
    needs_code: Annotated[bool, Field(description="Whether you need access to take part, until `public_at`.")]
    public_at: datetime | None
    draws_at: Annotated[datetime | None, Field(description="Null unless the sale is a raffle.")]
    has_waitlist: bool
    offers: list[OfferOut]
    queue: Annotated[Queue | None, Field(description="Null if the sale has no waiting room.")]

    @classmethod
    def of(cls, availability: Availability, now: datetime) -> "SaleOut":
        sale, levels = availability.sale, availability.shown_levels
        return cls(
            state=sale.state(now),
            starts_at=sale.starts_at,
            ends_at=sale.ends_at,
            limit=sale.limit,
            currency=settings.CURRENCY,
            shipping_fee=sale.shipping_fee,
            ships_to=sale.ships_to,
            hides_counts=sale.hides_counts,
            needs_code=sale.needs_code,
            public_at=sale.public_at if sale.needs_code else None,
            draws_at=sale.draws_at,
            has_waitlist=sale.has_waitlist,
            queue=Queue.of(availability, now),
            offers=[
                OfferOut(sku=sku, name=offer.name, price=offer.price, **levels[sku]._asdict())
                for sku, offer in availability.offers_in_order
            ],
        )


@router.get("/sales/{slug}", auth=None, response=SaleOut)
def get_sale(request: HttpRequest, response: HttpResponse, slug: str) -> SaleOut:
    """The sale's state and stock, at most two seconds old. The WebSocket `/ws/sales/{slug}` sends the same."""
    availability, now = current_availability(slug), timezone.now()
    for name, value in shared_for_a_second(now, while_refilling=1).items():
        response[name] = value
    response["Sale-Version"] = availability.version(now)
    if availability.without_redis:
        response["Sale-Trouble"] = "1"
    return SaleOut.of(availability, now)
