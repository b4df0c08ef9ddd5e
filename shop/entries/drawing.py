"""Turn a raffle's entries into lines, once."""

import logging
from functools import partial
from pathlib import Path

from django.db import connection, transaction
from django.utils import timezone

from shop.infra.refusals import NotFound
from shop.inventory.moving import change_line
from shop.sales.gone import refusing_what_is_gone
from shop.sales.models import Sale, SaleQuerySet
from shop.snapshots import store
from shop.snapshots.availability import SaleTerms

from . import locks
from .models import Draw

log = logging.getLogger(__name__)

DRAW = Path(__file__).with_name("draw.sql").read_text()


def draw_of(sale_id: int) -> Draw:
    """Whoever first shows the commitment, or first enters, makes it."""
    return Draw.objects.get_or_create(sale_id=sale_id)[0]


@refusing_what_is_gone()
def public_draw(sale: SaleTerms) -> Draw:
    if not sale.draws_at:
        raise NotFound
    return draw_of(sale.id)


def due_to_draw() -> SaleQuerySet:
    """A paused raffle waits, so that staff can still give it more time or call it off."""
    running = Sale.objects.published().unfinished().filter(paused=False)
    return running.filter(draws_at__lte=timezone.now(), draw__drawn_at=None)


def draw(sale: Sale) -> bool:
    """If it is due. The commit that lets checkout sell also keeps a unit for each entrant, while they last."""
    due = due_to_draw().filter(pk=sale.pk)
    if not due.exists():
        return False
    seed = draw_of(sale.pk).seed
    with transaction.atomic(durable=True), connection.cursor() as cursor:
        # Another worker, or a shopper's request, may have drawn since.
        if not (locks.try_to_advance(sale.pk) and due.exists()):
            return False
        locks.close_entries(sale.pk)
        cursor.execute("SET LOCAL statement_timeout = '4min'; SET LOCAL work_mem = '32MB'")
        counts = dict(cursor.execute(DRAW, {"sale": sale.pk, "seed": seed}).fetchall())
        Draw.objects.filter(pk=sale.pk).update(drawn_at=timezone.now(), count=sum(counts.values()))
        for offer_id, people in counts.items():
            change_line(offer_id, people=people)
        transaction.on_commit(partial(store.expire, sale.slug))
    log.info("raffle_drawn", extra={"sale": sale.pk, "entries": sum(counts.values())})
    return True
