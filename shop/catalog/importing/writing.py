"""Write a plan: all of it or nothing, in statements that each stay far below the database's timeouts.

Checkout locks no product or variant, and no key changes here, so a sale goes on meanwhile.
"""

from itertools import batched

from django.db import IntegrityError, connection, transaction

from shop.catalog.guards import lock_list_prices, lock_skus
from shop.catalog.models import Product, Variant

from .cells import folded
from .planning import undercut_offers
from .plans import Addition, Change, Plan
from .problems import BadFile, BadRows

BATCH = 1000
CHANGED_MEANWHILE = "Someone changed these products during the import. Try again."
# Where each column is kept. Only what differs is written, so another person's edit to the rest survives.
PLACES = {
    "name": (Product, "name", "text"),
    "description": (Product, "description", "text"),
    "variant": (Variant, "name", "text"),
    "price": (Variant, "list_price", "bigint"),
}


def write_plan(plan: Plan) -> None:
    try:
        with transaction.atomic():
            if plan.additions:
                lock_skus()
                _check_still_new(plan)
            for column in PLACES:
                if column == "variant":  # After the products' rows, which is the order in which the forms lock.
                    _check_prices(plan.changes)
                _update(column, [change for change in plan.changes if change.column == column])
            _add(plan.additions)
    except IntegrityError as error:
        raise BadFile(CHANGED_MEANWHILE) from error


def _check_still_new(plan: Plan) -> None:
    """The unique index sees only the same letter case. Variants that the plan knew of were compared by it."""
    since = set(map(folded, Variant.objects.filter(id__gt=plan.newest_variant).values_list("sku", flat=True)))
    if since and any(folded(row.sku) in since for row, _ in plan.additions):
        raise BadFile(CHANGED_MEANWHILE)


def _check_prices(changes: list[Change]) -> None:
    """A colleague may have put one in a sale since the plan was made."""
    lock_list_prices(each.old.id for each in changes if PLACES[each.column][0] is Variant)
    if problems := undercut_offers(changes):
        raise BadRows(problems)


def _update(column: str, changes: list[Change]) -> None:
    model, field, kind = PLACES[column]
    # `bulk_update` would send a CASE with a branch for each row.
    statement = f"""
        UPDATE {model._meta.db_table} AS target SET {field} = new.value
        FROM unnest(%s::bigint[], %s::{kind}[]) AS new (id, value) WHERE target.id = new.id
    """
    values = {change.old.product_id if model is Product else change.old.id: change.new for change in changes}
    with connection.cursor() as cursor:
        for ids in batched(sorted(values), BATCH):
            cursor.execute(statement, [list(ids), [values[id] for id in ids]])
            if cursor.rowcount != len(ids):
                raise BadFile(CHANGED_MEANWHILE)


def _add(additions: list[Addition]) -> None:
    ids = {product: product.id for _, product in additions}
    for new in batched([product for product, id in ids.items() if not id], BATCH):
        made = Product.objects.bulk_create(Product(name=each.name, description=each.description) for each in new)
        ids.update(zip(new, (each.pk for each in made), strict=True))
    if len(ids) > BATCH:
        # Or a query plan made while the table was tiny would scan all of it to check each variant's product.
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE {Product._meta.db_table} (id)")
    for batch in batched(additions, BATCH):
        Variant.objects.bulk_create(
            Variant(product_id=ids[product], sku=row.sku, name=row.variant or "", list_price=row.price or 0)
            for row, product in batch
        )
