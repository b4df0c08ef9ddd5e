from abc import ABC, abstractmethod

from shop.checkout.draft import Draft
from shop.inventory.models import Stock


class Strategy(ABC):
    """Owns the lock, the transaction and how stock is taken. One instance serves every thread."""

    @abstractmethod
    def place(self, draft: Draft) -> list[Stock]:
        """In one transaction, call `draft.save()` and then move `draft.units` from available to held.

        Raise each row's `version`, and return the rows as committed. With too few units, raise `OutOfStock`.
        Other nodes may be using another strategy, so no lock but PostgreSQL's keeps them out.
        """
