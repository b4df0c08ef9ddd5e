"""One acquisition of a lock, from asking for it until Redis has heard that it is over."""

import logging
import math
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

from django.conf import settings

from . import metrics, store

logger = logging.getLogger(__name__)

# A lock that was handed over has a short lease until it is claimed. Most holds end before that is needed.
CLAIM_AFTER = 0.1


class Terms(NamedTuple):
    wait: float
    lease: float
    renew_every: float  # Infinite for a plain lease.
    max_hold: float
    replicas: int
    on_lost: Callable[[str], object] | None

    @property
    def renewed(self) -> bool:
        return self.renew_every < math.inf


class Grant:
    def __init__(self, name: str, id: str, terms: Terms) -> None:
        self.name, self.id, self.terms = name, id, terms
        self.token = 0
        self.entries = 1  # Acquired this often, and not yet released.
        self.blocks = 0  # So many of those are `with` blocks.
        self.due = math.inf  # When the watchdog should next call `tend`.
        self._valid_until = self._hold_until = math.inf
        self._lost = self._ended = self._loss_counted = False
        self._clean_up_until = 0.0
        self._mutex = threading.Lock()

    def begin(self, token: int, *, valid_until: float, claimed: bool = True) -> None:
        """Leases are counted from before the request was sent, so they end here no later than in Redis."""
        now = time.monotonic()
        self.token, self._valid_until = token, valid_until
        self._hold_until = now + self.terms.max_hold
        if not claimed:
            self.due = now + min(CLAIM_AFTER, (valid_until - now) / 3)
        elif self.terms.renewed:
            self.due = valid_until - self.terms.lease + min(self.terms.renew_every, self.terms.lease)
        elif self.terms.on_lost:
            self.due = valid_until

    @property
    def lost(self) -> bool:
        """Needs neither Redis nor the watchdog. Once true, it stays true."""
        if not self._ended and time.monotonic() >= self._valid_until:
            self._lost = True
        return self._lost

    def mark_lost(self) -> None:
        self._lost = True

    def count_loss(self) -> None:
        """The watchdog and the holder may both find it."""
        with self._mutex:
            if self._lost and not self._loss_counted:
                self._loss_counted = True
                metrics.LOSSES.inc()

    def end(self) -> None:
        """Stop renewing. Whether the lock was lost is settled now, but for what the release finds."""
        with self._mutex:
            self._lost, self._ended, self.due = self.lost, True, math.inf

    def abandon(self) -> None:
        """Have `tend` remove whatever Redis may have under this id. Failing that, the lease does."""
        self.end()
        now = time.monotonic()
        self._clean_up_until = now + min(self.terms.lease, settings.LOCK_LEASE)
        self.due = now

    def tend(self) -> None:
        """The watchdog's turn. If it raises, the watchdog calls `postpone`."""
        if self._clean_up_until:
            store.release(self.name, self.id)
            self.due = math.inf
        elif not self._ended and not self.lost:
            self._renew()

    def postpone(self) -> None:
        now = time.monotonic()
        given_up = 0 < self._clean_up_until < now
        self.due = math.inf if given_up else now + min(self.terms.lease / 10, 0.25)

    def notice_loss(self) -> None:
        """Tell the holder, once, and free the lock if Redis still has it in this holder's name."""
        with self._mutex:
            if self._ended or not self.lost:
                return
        self.abandon()
        self.count_loss()
        logger.warning("lock_lost", extra={"lock": self.name, "token": self.token})
        if self.terms.on_lost:
            # In a thread of its own: a slow callback must not keep other locks from being renewed.
            threading.Thread(target=self.terms.on_lost, args=[self.name], name="lock-lost", daemon=True).start()

    def _renew(self) -> None:
        now = time.monotonic()
        lease = min(self.terms.lease, self._hold_until - now)
        held = lease > 0 and store.renew(self.name, self.id, lease)
        with self._mutex:
            if self._ended:  # Released meanwhile, which is no loss.
                return
            if not held:
                self._lost = True
            self._valid_until = now + lease
            self.due = now + (self.terms.renew_every if lease == self.terms.lease else lease)
