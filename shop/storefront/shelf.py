"""A sale's offers as a page shows them: by product, each with its pictures and variants."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from django.core.cache import cache

from shop.catalog.models import Product, ProductImage
from shop.sales.models import Offer
from shop.snapshots.availability import Level

PICTURES_SECONDS = 10


@dataclass(frozen=True)
class Choice:
    offer: Offer
    level: Level

    @property
    def units(self) -> int:
        return self.level.available + self.level.held + self.level.sold


@dataclass(frozen=True)
class Item:
    product: Product
    choices: list[Choice] = field(default_factory=list)

    @cached_property
    def first_choice(self) -> Choice:
        """The one that is chosen when the page opens. The template asks once for each variant."""
        return max(self.choices, key=lambda choice: choice.level.available > 0)


def shelf_of(offers: Iterable[Offer], levels: Mapping[str, Level]) -> list[Item]:
    """An offer that is newer than the snapshot is left out, for a second."""
    items: dict[int, Item] = {}
    for offer in offers:
        product = offer.variant.product
        if level := levels.get(offer.variant.sku):
            items.setdefault(product.id, Item(product)).choices.append(Choice(offer, level))
    return list(items.values())


def cached_pictures(product_ids: Iterable[int]) -> dict[int, ProductImage]:
    """For the pages of checkout, where a crowd asks for the same few."""
    ids = sorted(set(product_ids))
    return cache.get_or_set(f"pictures:{','.join(map(str, ids))}", lambda: first_pictures(ids), PICTURES_SECONDS) or {}


def first_pictures(product_ids: Collection[int]) -> dict[int, ProductImage]:
    """By product id, in one query."""
    images = ProductImage.objects.filter(product__in=product_ids).order_by("product_id", "position", "id")
    return {image.product_id: image for image in images.distinct("product_id")}
