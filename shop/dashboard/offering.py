"""Put variants into a sale, and take offers out. Call these inside a transaction, and announce the change after."""

from collections.abc import Mapping

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from shop.accounts.models import User
from shop.entries.models import Entry
from shop.inventory.models import Stock, StockAdjustment
from shop.inventory.moving import adjust_stock
from shop.orders.models import OrderLine
from shop.sales.models import Offer, Sale

BATCH = 1000
# Of an offer: it has been ordered or entered for, so it cannot be deleted.
IS_WANTED = Q(Exists(OrderLine.objects.filter(offer=OuterRef("pk")))) | Q(
    Exists(Entry.objects.filter(offer=OuterRef("pk")))
)


def put_up(sale: Sale, prices: Mapping[int, int], *, units: int, by: User) -> list[Offer]:
    """`prices` is by variant id, and each gets `units`. Nobody can see these rows yet, so none needs a lock."""
    new = (Offer(sale=sale, variant_id=variant, price=price) for variant, price in prices.items())
    offers = Offer.objects.bulk_create(new, BATCH)
    Stock.objects.bulk_create((Stock(offer=offer, available=units, version=1) for offer in offers), BATCH)
    StockAdjustment.objects.bulk_create(
        (StockAdjustment(offer=offer, units=units, reason="Put up for sale", made_by=by) for offer in offers), BATCH
    )
    return offers


def take_out(offer: Offer, *, by: User) -> None:
    """Delete an offer that nobody has wanted. Withdraw any other for good: its orders stand, and can be paid."""
    # An order in flight shares the offer's row before it locks the stock, so the other way round would deadlock.
    _lock(offer)
    stock = Stock.objects.select_for_update().filter(offer=offer).first()
    if not Offer.objects.filter(IS_WANTED, pk=offer.pk).exists():
        offer.delete()
        return
    offer.withdrawn_at = timezone.now()
    offer.save(update_fields=["withdrawn_at"])
    if stock and (free := stock.available + stock.kept):
        adjust_stock(offer=offer, units=-free, reason="Withdrawn from the sale", made_by=by)


def _lock(offer: Offer) -> None:
    list(Offer.objects.select_for_update().filter(pk=offer.pk).values("pk"))
