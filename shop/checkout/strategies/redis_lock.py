from django.conf import settings
from django.db import DatabaseError

from shop.checkout.draft import Draft
from shop.checkout.metrics import FENCED
from shop.infra.locks import LockLost, LockTimeout, LockUnavailable, MultiLock
from shop.infra.refusals import Busy, Unavailable
from shop.infra.statements import Statement, refused_with
from shop.inventory.models import Stock

from .atomic import save_and_hold
from .base import Strategy

# A holder that was frozen past its lease wakes with a lower token than its successor's, and is refused.
CHECK_FENCE = """
    WITH stock AS (UPDATE inventory_stock SET fence = greatest(fence, %s) WHERE offer_id = %s RETURNING fence)
    SELECT refuse('stale_token') FROM stock WHERE fence > %s
"""
ATTEMPTS = 2


class RedisLock(Strategy):
    """Queue in Redis, then make one short, fenced transaction. Waiting buyers hold no database connection."""

    def place(self, draft: Draft) -> list[Stock]:
        for _ in range(ATTEMPTS):
            rows = None
            try:
                with MultiLock(map(_name, draft.units), renewed_lease=settings.CHECKOUT_LOCK_LEASE) as locks:
                    rows = self._write(draft, locks)
            except LockTimeout as error:
                raise Busy from error
            except LockUnavailable as error:
                raise Unavailable from error
            except LockLost:
                pass  # Told on leaving the block. The fence has already decided, and a committed order stands.
            if rows:
                return rows
        raise Busy

    def _write(self, draft: Draft, locks: MultiLock) -> list[Stock] | None:
        tokens = {offer: locks[_name(offer)].token for offer in draft.units}
        fences = [Statement(CHECK_FENCE, [token, offer, token]) for offer, token in tokens.items()]
        try:
            return save_and_hold(draft, *fences)
        except DatabaseError as error:
            if refused_with(error) != "stale_token":
                raise
        FENCED.inc()
        # We lost the lock, or Redis lost its count in a failover. Either way the next token must pass the fence.
        for offer, fence in Stock.objects.filter(pk__in=draft.units).values_list("pk", "fence"):
            locks[_name(offer)].raise_token_floor(fence)
        return None


def _name(offer_id: int) -> str:
    return f"stock:{offer_id}"
