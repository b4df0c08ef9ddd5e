"""Two locks that look right, and are not."""

import threading
from contextlib import suppress

from django_redis import get_redis_connection
from redis.exceptions import LockNotOwnedError

from loadtests.unlocked import SLOW_CALL_SECONDS, Unlocked
from shop.checkout.draft import Draft
from shop.inventory.models import Stock


class ThreadLock(Unlocked):
    """Each process has a lock of its own."""

    lock = threading.Lock()

    def place(self, draft: Draft) -> list[Stock]:
        with self.lock:
            return super().place(draft)


class FixedLease(Unlocked):
    """Nothing renews the lease during the slow call, and nothing stops the write that comes after it has run out."""

    def place(self, draft: Draft) -> list[Stock]:
        lock = get_redis_connection("state").lock("lab", timeout=SLOW_CALL_SECONDS / 5, sleep=0.001)
        with suppress(LockNotOwnedError), lock:
            rows = super().place(draft)
        return rows
