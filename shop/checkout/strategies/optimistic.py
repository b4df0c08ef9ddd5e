import random
import time

from django.db import transaction

from shop.checkout.draft import Draft
from shop.infra.refusals import Busy
from shop.inventory.models import Stock
from shop.inventory.moving import OutOfStock

from .base import Strategy

WAIT_SECONDS = 3
FIRST_PAUSE, LONGEST_PAUSE = 0.02, 0.08


class Overtaken(Exception):
    """Another buyer changed the row between our read and our write."""


class Optimistic(Strategy):
    """Read with no lock, and write only if the version is unchanged. Losing a race wastes the whole try."""

    def place(self, draft: Draft) -> list[Stock]:
        deadline, pause = time.monotonic() + WAIT_SECONDS, FIRST_PAUSE
        while time.monotonic() < deadline:
            try:
                return self._try_once(draft)
            except Overtaken:
                time.sleep(random.uniform(0, pause))  # At random, or the losers would meet again.
                pause = min(pause * 2, LONGEST_PAUSE)
        raise Busy

    def _try_once(self, draft: Draft) -> list[Stock]:
        units = draft.units
        with transaction.atomic(durable=True):
            draft.save()
            rows = list(Stock.objects.filter(pk__in=units).order_by("pk"))
            for stock in rows:
                if stock.available < units[stock.pk]:
                    raise OutOfStock
                unchanged = Stock.objects.filter(pk=stock.pk, version=stock.version)
                stock.hold(units[stock.pk])
                if not unchanged.update(available=stock.available, held=stock.held, version=stock.version):
                    raise Overtaken
        return rows
