"""The buy form: a quantity for each line of its address, and the prices that the shopper saw."""

from dataclasses import dataclass

from django import forms
from django.core.cache import cache
from django.http import HttpRequest
from django.utils.translation import gettext as _

from shop.checkout.request import KEY_PATTERN, MOST_OF_A_LINE
from shop.orders.models import KEY_LENGTH
from shop.sales.models import Offer
from shop.snapshots.availability import Availability, Level, OfferTerms

from .buy_links import Wanted, key_of, whole_number
from .pictures import Picture

WITHDRAWN_SECONDS = 2


@dataclass
class Line:
    suffix: str  # Of its fields' names. It follows the line's place in the address, whatever is withdrawn.
    sku: str
    offer: OfferTerms
    level: Level
    quantity: forms.BoundField
    price_seen: int | None
    picture: Picture | None = None
    problem: str = ""
    is_own: bool = False  # None is left, and this shopper holds some.

    @property
    def units(self) -> int | None:
        """As filled in. None if that is not a number."""
        return whole_number(str(self.quantity.value()))

    @property
    def has_gone_up(self) -> bool:
        return self.price_seen is not None and self.price_seen < self.offer.price


class BuyForm(forms.Form):
    key = forms.RegexField(KEY_PATTERN, max_length=KEY_LENGTH, widget=forms.HiddenInput)

    def __init__(self, request: HttpRequest, wanted: list[Wanted], availability: Availability) -> None:
        super().__init__(request.POST if request.method == "POST" else None, initial={"key": key_of(request)})
        self.sale = availability.sale
        self.lines: list[Line] = []
        self.gone: dict[str, Wanted] = {}  # Not in the sale, by suffix.
        self.fee_seen = whole_number(self.data.get("shipping_fee", ""))

        by_id = {offer.id: sku for sku, offer in availability.offers.items()} if wanted and not wanted[0].sku else {}
        for number, each in enumerate(wanted, 1):
            sku, suffix = each.sku or by_id.get(each.offer_id or 0, ""), suffix_of(number)
            if sku not in availability.offers:
                self.gone[suffix] = each
            elif all(line.sku != sku for line in self.lines):
                # Among several lines, a zero drops one.
                field = forms.IntegerField(
                    min_value=int(len(wanted) == 1), max_value=MOST_OF_A_LINE, initial=each.units
                )
                field.widget.attrs["max"] = min(self.sale.limit or MOST_OF_A_LINE, MOST_OF_A_LINE)
                self.fields[name := f"quantity{suffix}"] = field
                seen = whole_number(self.data.get(f"price{suffix}", ""))
                self.lines.append(
                    Line(suffix, sku, availability.offers[sku], availability.levels[sku], self[name], seen)
                )

    def clean(self) -> None:
        if not self.errors and self.lines and not self.quantities:
            self.add_error(self.lines[0].quantity.name, _("Choose at least one."))

    @property
    def quantities(self) -> dict[str, int]:
        return {line.sku: units for line in self.lines if (units := self.cleaned_data[line.quantity.name])}

    @property
    def prices_seen(self) -> dict[str, int]:
        return {line.sku: line.price_seen for line in self.lines if line.price_seen is not None and line.units}

    @property
    def asks_for_what_is_gone(self) -> bool:
        """It was withdrawn under the open page. An order is for all that the shopper confirmed, or nothing."""
        return any(whole_number(self.data.get(f"quantity{suffix}", "")) for suffix in self.gone)

    @property
    def goods(self) -> int | None:
        """What the lines cost as they are filled in. None if a quantity is not a number."""
        costs = [line.offer.price * units for line in self.lines if (units := line.units) is not None]
        return sum(costs) if len(costs) == len(self.lines) else None

    @property
    def names_of_gone(self) -> list[str]:
        withdrawn = cache.get_or_set(f"withdrawn:{self.sale.id}", self._withdrawn, WITHDRAWN_SECONDS) or {}
        return [name for each in self.gone.values() if (name := withdrawn.get(each.sku or each.offer_id))]

    def _withdrawn(self) -> dict[str | int, str]:
        offers = Offer.objects.filter(sale=self.sale.id).exclude(withdrawn_at=None).select_related("variant__product")
        return {name: offer.variant.full_name for offer in offers for name in (offer.id, offer.variant.sku)}


def suffix_of(number: int) -> str:
    return "" if number == 1 else f"-{number}"
