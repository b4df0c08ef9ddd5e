from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from shop.accounts.identity import Identity
from shop.snapshots.store import key_digest

MOST_LINES = 50
MOST_OF_A_LINE = 1000
KEY_PATTERN = r"^[ -~]+$"  # Printable ASCII.


@dataclass(frozen=True)
class OrderRequest:
    """What a buyer asks for. The API and the storefront check its form against the limits above."""

    buyer: Identity
    sale_slug: str
    key: str
    quantities: Mapping[str, int]  # By SKU.
    # What the buyer was shown, if they say. They are never charged more.
    prices: Mapping[str, int] = field(default_factory=dict, kw_only=True)
    shipping_fee: int | None = field(default=None, kw_only=True)

    @cached_property
    def key_digest(self) -> str:
        return key_digest(self.buyer.user_id, self.key)
