"""Say which lines are over a sale's limit, which counts a product's variants together. Checkout enforces it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from django.utils import timezone
from django.utils.translation import gettext as _

from shop.infra.statements import Statement, send
from shop.snapshots.availability import OfferTerms

UNITS_ORDERED = "SELECT * FROM units_ordered(%s, %s, %s)"  # In shop/checkout/checks.sql.


@dataclass
class Excess:
    offer_ids: set[int] = field(default_factory=set)
    messages: list[str] = field(default_factory=list)  # One for each product.


def over_the_limit(lines: Iterable[tuple[OfferTerms, int]], limit: int | None, ordered: Mapping[int, int]) -> Excess:
    """`lines` are offers and their units. `ordered` is what the shopper has already, by product id."""
    by_product: dict[int, list[tuple[OfferTerms, int]]] = defaultdict(list)
    for offer, units in lines:
        if units:
            by_product[offer.product_id].append((offer, units))

    excess = Excess()
    for product_id, variants in by_product.items():
        count, before = sum(units for _offer, units in variants), ordered.get(product_id, 0)
        if limit and count + before > limit:
            names = "; ".join(f"{offer.name} ({units})" for offer, units in variants)
            message = _("This sale allows %(limit)s of each product, and you have chosen %(count)s: %(names)s.")
            message %= {"limit": limit, "count": count, "names": names}
            if before:
                message += " " + _("Your earlier orders have %(count)s already.") % {"count": before}
            excess.messages.append(message)
            excess.offer_ids |= {offer.id for offer, _units in variants}
    return excess


def already_ordered(customer_id: int, sale_ids: Iterable[int]) -> dict[int, dict[int, int]]:
    """The units that count towards the limit, by sale id and then by product id."""
    ordered: dict[int, dict[int, int]] = defaultdict(dict)
    for sale_id, product_id, units in send(Statement(UNITS_ORDERED, [customer_id, list(sale_ids), timezone.now()])):
        ordered[sale_id][product_id] = units
    return ordered
