"""The whole catalogue, a variant at a time, for import and export."""

from collections.abc import Iterator
from typing import NamedTuple

from django.conf import settings
from django.db.models import QuerySet

from .models import Product, Variant
from .money import to_decimal

COLUMNS = ["sku", "name", "variant", "description", "price"]
BATCH = 2000


class Listed(NamedTuple):
    id: int
    product_id: int
    sku: str
    name: str
    variant: str
    description: str
    price: int


def list_catalogue(products: QuerySet[Product] | None = None) -> Iterator[Listed]:
    """Each product's variants together. It reads in batches, since a pooler rules out a server-side cursor."""
    chosen = (Product.objects.all() if products is None else products).order_by("id")
    last = 0
    while batch := {row[0]: row for row in chosen.filter(id__gt=last).values_list("id", "name", "description")[:BATCH]}:
        last = max(batch)
        variants = Variant.objects.filter(product__in=batch).order_by("product_id", "id")
        for id, product, sku, name, price in variants.values_list("id", "product", "sku", "name", "list_price"):
            yield Listed(id, product, sku, batch[product][1], name, batch[product][2], price)


def export_rows(products: QuerySet[Product] | None = None) -> Iterator[list[object]]:
    yield list(COLUMNS)
    for each in list_catalogue(products):
        yield [each.sku, each.name, each.variant, each.description, to_decimal(each.price, settings.CURRENCY)]
