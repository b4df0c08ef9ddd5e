from django.utils.module_loading import import_string

from shop.checkout.draft import Draft
from shop.checkout.strategies import STRATEGIES, Strategy
from shop.inventory.models import Stock


class BySale(Strategy):
    """The one that ends the sale's name."""

    def __init__(self) -> None:
        self.strategies: dict[str, Strategy] = {name: import_string(path)() for name, path in STRATEGIES.items()}

    def place(self, draft: Draft) -> list[Stock]:
        return self.strategies[draft.sale.name.split()[-1]].place(draft)
