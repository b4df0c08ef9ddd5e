"""Paid orders, and the admin's pages as a browser uses them."""

import csv
import io
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from django.db import connection, transaction
from django.utils import timezone

from shop.orders.models import Order
from tests.dashboard.staff import ORDERS, write_order
from tests.support.patience import wait_until
from tests.support.racing import race
from tests.support.selling import buy, make_buyer, verify_email

WAREHOUSE = f"{ORDERS}warehouse/"


def paid_order(sale, number=None, **fields):
    """Only the rows."""
    fields |= {"id": uuid.UUID(number + uuid.uuid4().hex[8:])} if number else {}
    order = write_order(sale, **{"name": "A Buyer", "status": "paid", "paid_at": timezone.now()} | fields)
    verify_email(order.customer)
    return order


def bought(till, quantities=1):
    till.pay(order := buy(make_buyer(), quantities))
    return fresh(order)


def fresh(order):
    return Order.objects.get(id=order.id)


def page_of(order):
    return f"{ORDERS}{order.id}/change/"


def rows_of(response):
    return list(csv.DictReader(io.StringIO(response.getvalue().decode("utf-8-sig"), newline="")))


@contextmanager
def uncommitted(order, step, **changes):
    """A rival has changed the order, and commits only once `step` waits for it. Gives a list for the step's result."""
    result = []
    with ThreadPoolExecutor(1) as threads:
        with transaction.atomic():
            Order.objects.filter(id=order.id).update(**changes or {"currency": order.currency})
            running = threads.submit(race, [step])
            wait_until(lambda: running.done() or _someone_waits())
            yield result
        result += running.result()


def _someone_waits():
    with connection.cursor() as cursor:
        cursor.execute("SELECT count(*) FROM pg_locks WHERE NOT granted")
        return cursor.fetchone()[0]
