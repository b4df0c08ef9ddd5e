from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from shop.accounts.identity import Identity
from shop.orders.availability import request_mark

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

    @cached_property
    def mark(self) -> str:
        return request_mark(self.buyer.user_id, self.key)
