import time

from django.db import transaction

from shop.checkout.strategies import Strategy
from shop.inventory.models import Stock
from shop.inventory.moving import OutOfStock


class Unlocked(Strategy):
    """The control: `SelectForUpdate` without the lock. It must oversell, or the races here prove nothing."""

    def place(self, draft):
        with transaction.atomic(durable=True):
            draft.save()
            rows = list(Stock.objects.filter(pk__in=draft.units).order_by("pk"))
            time.sleep(0.05)  # Any gap between check and write will do. A wide one takes luck out of the test.
            for stock in rows:
                if stock.available < draft.units[stock.pk]:
                    raise OutOfStock
                stock.hold(draft.units[stock.pk])
                stock.save()
        return rows
