from django.db import transaction

from shop.checkout.draft import Draft
from shop.inventory.models import Stock
from shop.inventory.moving import OutOfStock

from .base import Strategy


class SelectForUpdate(Strategy):
    """Lock the rows, check, write. Each waiting buyer holds a database connection."""

    def place(self, draft: Draft) -> list[Stock]:
        units = draft.units
        with transaction.atomic(durable=True):
            draft.save()
            rows = list(Stock.objects.select_for_update().filter(pk__in=units).order_by("pk"))
            for stock in rows:
                if stock.available < units[stock.pk]:
                    raise OutOfStock
                stock.hold(units[stock.pk])
                stock.save(update_fields=["available", "held", "version"])
        return rows
