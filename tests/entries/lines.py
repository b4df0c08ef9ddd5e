"""Raffles and waiting lists for tests. No worker runs: a test says when the job does."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta

from django.db import connection, transaction
from django.db.models import F
from django.utils import timezone

from shop.accounts.identity import Identity
from shop.checkout.strategies import Strategy
from shop.entries import entering
from shop.entries.jobs import advance_lines
from shop.entries.models import Entry
from shop.infra.jobs import Run
from shop.inventory.models import Stock
from shop.inventory.moving import OutOfStock, adjust_stock
from shop.orders.steps import cancel_order
from shop.sales.models import Sale
from shop.snapshots import store
from shop.snapshots.reading import read_snapshot
from tests.support.patience import wait_until
from tests.support.racing import race
from tests.support.selling import buy, make_buyer, make_buyers, make_sale


class OwnStrategy(Strategy):
    """As a user might write one, knowing nothing of lines."""

    def place(self, draft):
        with transaction.atomic(durable=True):
            draft.save()
            for offer, units in draft.units.items():
                taken = {"available": F("available") - units, "held": F("held") + units, "version": F("version") + 1}
                if not Stock.objects.filter(pk=offer, available__gte=units).update(**taken):
                    raise OutOfStock
            return list(Stock.objects.filter(pk__in=draft.units))


def in_an_hour():
    return timezone.now() + timedelta(hours=1)


def make_raffle(*, stock=1, entrants=0, **terms):
    sale = make_sale(stock=stock, draws_at=in_an_hour(), starts_at=timezone.now() - timedelta(hours=1), **terms)
    for buyer in make_buyers(entrants):
        enter(buyer)
    return sale


def make_list(*, waiting, **terms):
    """Returns the hold on the only unit, and the entries of those who wait."""
    make_sale(stock=1, has_waitlist=True, **terms)
    return buy(make_buyer()), [enter(buyer) for buyer in make_buyers(waiting)]


def enter(buyer, sku="A"):
    return entering.enter(read_snapshot("drop"), Identity.of(buyer), sku)


def change_sale(**terms):
    Sale.objects.filter(slug="drop").update(**terms)
    store.expire("drop")


def close_entries():
    change_sale(draws_at=timezone.now())


def run_job():
    advance_lines(Run(timezone.now()))


def drawn():
    """Close the raffle and draw it. Returns the entries in their order."""
    close_entries()
    run_job()
    return list(Entry.objects.exclude(place=None).order_by("offer", "place"))


def states(entries):
    return [Entry.objects.get(pk=entry.pk).state for entry in entries]


def order_of(entry):
    return Entry.objects.get(pk=entry.pk).order


def cancel(order):
    return cancel_order(order_id=order.id, customer_id=order.customer_id)


def restock(units, sku="A"):
    adjust_stock(offer=Sale.objects.get(slug="drop").offers.get(variant__sku=sku), units=units, reason="Found")


@contextmanager
def rival_at(monkeypatch, owner, name, rival):
    """Just before the next call of `owner.name`, run the rival until it ends or waits for a lock.

    Yields a list that has the rival's result once the block has ended.
    """
    original, futures, results = getattr(owner, name), [], []

    def is_blocked():
        with connection.cursor() as cursor:
            return cursor.execute("SELECT FROM pg_locks WHERE NOT granted").rowcount

    def interleaved(*args, **kwargs):
        monkeypatch.setattr(owner, name, original)
        futures.append(threads.submit(race, [rival]))
        wait_until(lambda: futures[0].done() or is_blocked())
        return original(*args, **kwargs)

    with ThreadPoolExecutor(1) as threads:
        monkeypatch.setattr(owner, name, interleaved)
        yield results
    results += futures[0].result()
