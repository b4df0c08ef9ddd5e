"""A load test's sale and its throwaway buyers. Their names all begin with the sale's slug."""

import secrets
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from pydantic import BaseModel, ConfigDict, Field

from shop.catalog.models import Product
from shop.demo.people import create_people, sign_in
from shop.demo.sales import put_up
from shop.sales.models import FASTEST_QUEUE, LONGEST_HOLD, SLOWEST_QUEUE, Sale

RUN = "[0-9a-f]{8}"  # One `./dev load`, which may make several sales.
DOMAIN = "staging.invalid"  # Reserved, so that no mail can arrive there.
MOST_UNITS = 20_000  # Their orders' ids fit in the request that asks for the audit.


def slug_pattern(run: str = RUN) -> str:
    return f"staging-{run}-[0-9a-f]{{4}}"


class Buyers(BaseModel):
    model_config = ConfigDict(extra="forbid")

    count: int = Field(ge=1, le=2000)


class Terms(BaseModel):
    model_config = ConfigDict(extra="forbid")

    stock: int = Field(ge=1, le=MOST_UNITS)
    starts_in: int = Field(0, ge=0, le=24 * 60 * 60)
    hold: int = Field(600, ge=1, le=LONGEST_HOLD)
    queue_rate: float | None = Field(None, ge=SLOWEST_QUEUE, le=FASTEST_QUEUE)


def make_buyers(slug: str, count: int) -> list[dict[str, str]]:
    password = secrets.token_urlsafe(24)  # One for them all, since hashing is slow on purpose.
    users = create_people([f"{slug}-{secrets.token_hex(8)}@{DOMAIN}" for _ in range(count)], password)
    return [
        {"email": user.email, "password": password, "token": token}
        for user, token in zip(users, sign_in(users), strict=True)
    ]


def make_sale(slug: str, terms: Terms) -> list[str]:
    """Its SKUs."""
    with transaction.atomic():
        sale = Sale.objects.create(
            name=f"Load test {slug}",
            slug=slug,
            starts_at=timezone.now() + timedelta(seconds=terms.starts_in),
            limit=1,
            hold_seconds=terms.hold,
            queue_rate=terms.queue_rate,
        )
        product = Product.objects.create(name=sale.name)
        put_up(sale, product, sku=slug.upper(), price=1999, list_price=4999, units=terms.stock)
    return [slug.upper()]
