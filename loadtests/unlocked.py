"""Wrong on purpose: the control that races and drills must catch, or they prove nothing."""

import time

from django.db import transaction

from shop.checkout.draft import Draft
from shop.checkout.strategies import Strategy
from shop.inventory.models import Stock
from shop.inventory.moving import OutOfStock

SLOW_CALL_SECONDS = 0.05  # Any gap between check and write will do. A wide one takes luck out of a race.


class Unlocked(Strategy):
    """`SelectForUpdate` without the lock."""

    def place(self, draft: Draft) -> list[Stock]:
        with transaction.atomic(durable=True):
            draft.save()
            rows = list(Stock.objects.filter(pk__in=draft.units).order_by("pk"))
            time.sleep(SLOW_CALL_SECONDS)
            for stock in rows:
                if stock.available < draft.units[stock.pk]:
                    raise OutOfStock
                stock.hold(draft.units[stock.pk])
                stock.save()
        return rows
