from shop.checkout.draft import Draft
from shop.infra.statements import Statement
from shop.inventory.models import Stock

from .base import Strategy

# With too few units, CHECK (available >= 0) fails, and the order is undone with it.
HOLD_UNITS = """
    UPDATE inventory_stock SET available = available - %s, held = held + %s, version = version + 1
    WHERE offer_id = %s RETURNING offer_id, available, held, sold, version
"""


class Atomic(Strategy):
    """Send the order, the stock's update and the commit together. No row stays locked across a round trip."""

    def place(self, draft: Draft) -> list[Stock]:
        return save_and_hold(draft)


def save_and_hold(draft: Draft, *checks: Statement) -> list[Stock]:
    holds = [Statement(HOLD_UNITS, [units, units, offer]) for offer, units in draft.units.items()]
    return [
        Stock(offer_id=offer, available=available, held=held, sold=sold, version=version)
        for offer, available, held, sold, version in draft.save(*checks, *holds)
    ]
