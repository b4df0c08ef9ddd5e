"""What the admin's home page shows."""

from typing import Any

from django.db.models import QuerySet, Sum

from shop.catalog.models import Variant
from shop.orders.models import Order
from shop.orders.steps import TO_SHIP
from shop.sales.models import Sale

SALES_SHOWN = 12


def with_units(sales: QuerySet[Sale]) -> QuerySet[Sale]:
    return sales.annotate(**{pile: Sum(f"offers__stock__{pile}", default=0) for pile in ("available", "held", "sold")})


def overview() -> dict[str, Any]:
    return {
        "has_products": Variant.objects.exists,
        "has_sales": Sale.objects.exists,
        "sales": with_units(Sale.objects.unfinished()).order_by("-starts_at")[:SALES_SHOWN],
        "to_ship": Order.objects.filter(TO_SHIP).count,  # The template calls those that it may show.
    }
