"""A sale's offers as a page shows them: by product, each with its pictures and variants."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from shop.catalog.models import Product
from shop.sales.models import Offer
from shop.snapshots.availability import Level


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
