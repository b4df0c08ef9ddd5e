from shop.checkout.draft import Draft
from shop.infra.statements import SqlFile, Statement
from shop.inventory.models import Stock

from .base import Strategy

_HOLD_UNITS = SqlFile(__file__, "hold_units.sql")


class Atomic(Strategy):
    """Send the order, the stock's update and the commit together. No row stays locked across a round trip."""

    def place(self, draft: Draft) -> list[Stock]:
        return save_and_hold(draft)


def save_and_hold(draft: Draft, *checks: Statement) -> list[Stock]:
    holds = [_HOLD_UNITS(offer=offer, units=units) for offer, units in draft.units.items()]
    return [
        Stock(offer_id=offer, available=available, held=held, sold=sold, version=version)
        for offer, available, held, sold, version in draft.save(*checks, *holds)
    ]
