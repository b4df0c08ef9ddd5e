"""Delete what load tests have made, and nothing else."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import batched
from typing import Any

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.core.cache import caches
from django.db import transaction
from django.db.models import ProtectedError, Q, QuerySet

from shop.accounts.models import User
from shop.catalog.models import Product
from shop.infra.jobs.work import State
from shop.infra.outbox.models import OutboxMessage
from shop.infra.redis import state_redis
from shop.infra.sessions import SessionStore
from shop.orders.models import Order
from shop.payments.models import Payment, Refund
from shop.sales.models import Sale
from shop.snapshots import store
from shop.waiting import line

from .gateway import forget_charges
from .sales import DOMAIN, slug_pattern

BATCH = 500
UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def clear(run: str) -> Iterator[None]:
    """It yields after each batch. One that is stopped there can be begun again."""
    slug = slug_pattern(run)
    sales = Sale.objects.filter(slug__regex=f"^{slug}$")
    buyers = User.objects.filter(email__regex=f"^{slug}-", email__endswith=f"@{DOMAIN}")
    orders = Order.objects.filter(Q(sale__in=sales) | Q(customer__in=buyers))

    _sign_out(set(map(str, buyers.values_list("pk", flat=True))))
    while ids := list(orders.values_list("pk", flat=True)[:BATCH]):
        _delete_orders(ids)
        yield
    for sale_id, sale_slug in sales.values_list("pk", "slug"):
        state_redis().unlink(*line.keys(sale_id))
        _delete(Sale.objects.filter(pk=sale_id))
        store.expire(sale_slug)
    for product in Product.objects.filter(variants__sku__iregex=f"^{slug}$"):
        with suppress(ProtectedError):  # Staff have put it in a sale of their own.
            product.delete()
    while user_ids := list(buyers.values_list("pk", flat=True)[:BATCH]):
        _delete(User.objects.filter(pk__in=user_ids))
        yield


def _sign_out(user_ids: set[str]) -> None:
    sessions: Any = caches[settings.SESSION_CACHE_ALIAS]
    for keys in batched(sessions.iter_keys(f"{SessionStore.cache_key_prefix}*", itersize=BATCH), BATCH):
        sessions.delete_many(
            [key for key, held in sessions.get_many(keys).items() if held.get(SESSION_KEY) in user_ids]
        )


def _delete_orders(ids: list[Any]) -> None:
    payments = list(map(str, Payment.objects.filter(order__in=ids).values_list("pk", flat=True)))
    gone = {*payments, *map(str, [*ids, *Refund.objects.filter(order__in=ids).values_list("pk", flat=True)])}
    forget_charges(payments)  # Or they would be reported as money that has no order.
    _delete(Order.objects.filter(pk__in=ids))
    # These could only fail now, and end up parked.
    undelivered = OutboxMessage.objects.exclude(state=State.DONE).values_list("pk", "key", "arguments")
    theirs = [pk for pk, *texts in undelivered if not gone.isdisjoint(UUID.findall(str(texts)))]
    OutboxMessage.objects.filter(pk__in=theirs).delete()


@transaction.atomic
def _delete(rows: QuerySet[Any]) -> None:
    """With the rows that would protect them, in whichever app."""
    try:
        rows.delete()
    except ProtectedError as error:
        for model in {type(row) for row in error.protected_objects}:
            _delete(model._default_manager.filter(pk__in=[r.pk for r in error.protected_objects if type(r) is model]))
        rows.delete()
