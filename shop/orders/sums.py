"""The parts of an order's total, and how an amount is shared out with no unit lost."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from django.utils.translation import gettext as _

# The key of the share that belongs to no line, but to shipping and fees. A line's key is its id, as text.
DELIVERY = "delivery"


class Kind(StrEnum):
    SHIPPING = "shipping"
    FEE = "fee"
    DISCOUNT = "discount"
    TAX = "tax"


@dataclass(frozen=True)
class Adjustment:
    """A named amount beside the goods. A discount is negative."""

    name: str  # Translated when it is shown, if it has a translation.
    amount: int
    kind: Kind = Kind.FEE
    note: str = ""  # Shown after the name: a code, or a rate.
    included: bool = False  # A tax that the prices contain already, so that it adds nothing.
    shares: Mapping[str, int] = field(default_factory=dict)  # The amount by line, for part refunds.

    @property
    def label(self) -> str:
        name = f"{_(self.name)} ({self.note})" if self.note else _(self.name)
        return _("Includes %(tax)s") % {"tax": name} if self.included else name


class SumLine(NamedTuple):
    """A row between an order's goods and its total. Those that are not `included` add up to the difference."""

    name: str
    amount: int
    kind: Kind
    included: bool


def share_out(amount: int, weights: Mapping[str, int]) -> dict[str, int]:
    """In proportion. The units that rounding down leaves over go to the largest remainders."""
    whole, size = sum(weights.values()), abs(amount)
    if not size:
        return dict.fromkeys(weights, 0)
    shares = {key: size * weight // whole for key, weight in weights.items()}
    by_remainder = sorted(weights, key=lambda key: -(size * weights[key] % whole))
    for key in by_remainder[: size - sum(shares.values())]:
        shares[key] += 1
    return {key: share if amount > 0 else -share for key, share in shares.items()}


def fraction_of(amount: int, part: int, whole: int) -> int:
    """To the nearest unit, and a half goes up."""
    return (2 * amount * part + whole) // (2 * whole) if whole else 0
