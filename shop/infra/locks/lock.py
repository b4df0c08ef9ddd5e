"""A re-entrant lock across threads, processes and machines."""

import logging
import time
from collections.abc import Callable
from typing import Self

from shop.infra.redis.deadlines import time_limit

from . import acquiring, store
from .errors import LockLost, LockNotHeld, LockTimeout, LockUnavailable
from .grant import Grant
from .process import process
from .terms import terms_for

logger = logging.getLogger(__name__)


class Lock:
    """The holder is a thread, not this object: objects with one name are one lock, and threads may share them.

    Times are seconds, and what is left out comes from the LOCK_* settings.

    wait: how long to wait for the lock. With 0, it is tried once.
    lease: makes it a plain lock that expires after this time and is never renewed.
    renewed_lease: the lease that the watchdog keeps alive, and so how long a crashed holder blocks the others.
    max_hold: when the watchdog lets the lock expire, released or not.
    replicas: how many replicas must have the lock before it counts as granted.
    on_lost: called with the name, in another thread, if the watchdog finds the lock lost.
    """

    def __init__(
        self,
        name: str,
        wait: float | None = None,
        lease: float | None = None,
        renewed_lease: float | None = None,
        *,
        max_hold: float | None = None,
        replicas: int | None = None,
        on_lost: Callable[[str], object] | None = None,
    ) -> None:
        if not isinstance(name, str) or not name:
            raise ValueError(f"A lock's name must be some text, not {name!r}.")
        name.encode()  # Text that Redis cannot be sent is refused here, and not in the watchdog.
        self.name = name
        self.terms = terms_for(
            wait=wait, lease=lease, renewed_lease=renewed_lease, max_hold=max_hold, replicas=replicas, on_lost=on_lost
        )
        self._latest: Grant | None = None

    def __repr__(self) -> str:
        return f"Lock({self.name!r})"

    def __enter__(self) -> Self:
        self._take(time.monotonic(), in_block=True)
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        # News of a loss must not replace an error that is already on its way.
        self._let_go(in_block=True, quietly=error_type is not None)

    def acquire(self) -> int:
        """Returns the fencing token. Raises `LockTimeout` or `LockUnavailable`."""
        return self._take(time.monotonic(), in_block=False).token

    def try_acquire(self) -> bool:
        """As `acquire`, but a wait that runs out gives False."""
        try:
            self.acquire()
        except LockTimeout:
            return False
        return True

    def release(self) -> None:
        """Undo one acquire. Raises `LockNotHeld`, or `LockLost` if the lock did not last until now."""
        grant = self._own_grant()
        grant.entries -= 1
        if not grant.entries:
            del process.holdings.grants[self.name]
            _give_back(grant)
        if grant.lost:
            raise self._loss()

    def ensure_held(self) -> None:
        """Ask Redis, and raise `LockLost` unless this thread still has the lock."""
        grant = self._own_grant()
        if not grant.lost and not self._confirm(grant):
            grant.mark_lost()
        if grant.lost:
            raise self._loss()

    def raise_token_floor(self, floor: int) -> None:
        """Give later grants tokens above this one, which a resource has seen and Redis has forgotten."""
        if not isinstance(floor, int) or not 0 <= floor < 2**63 - 1:
            raise ValueError(f"A token must be a whole number that fits a bigint, not {floor!r}.")
        store.raise_floor(self.name, floor)

    @property
    def token(self) -> int:
        """Higher than that of every earlier grant. Entering again keeps it."""
        return self._own_grant().token

    @property
    def lost(self) -> bool:
        """Whether this process knows that the lock was lost. It costs no round trip, and outlasts the block."""
        grant = self._grant() or self._latest
        return grant is not None and grant.lost

    @property
    def hold_count(self) -> int:
        grant = self._grant()
        return grant.entries if grant and not grant.lost else 0

    def locked(self) -> bool:
        """Whether anyone holds it."""
        return store.holder(self.name) is not None

    def owned(self) -> bool:
        """Whether this thread holds it."""
        grant = self._grant()
        return grant is not None and not grant.lost and self._confirm(grant)

    def remaining(self) -> float | None:
        """Seconds left of the lease, whoever holds it. None if it is free."""
        holder = store.holder(self.name)
        return holder.lease_left if holder else None

    def _take(self, waiting_since: float, *, in_block: bool) -> Grant:
        grant = self._grant()
        if grant and not grant.lost:
            grant.entries += 1
        elif grant and grant.blocks:
            raise self._loss()
        else:
            grant = acquiring.acquire(self.name, self.terms, waiting_since + self.terms.wait)
            process.holdings.add(grant)
        grant.blocks += in_block
        self._latest = grant
        return grant

    def _let_go(self, *, in_block: bool, quietly: bool) -> None:
        if grant := self._grant():
            grant.blocks -= in_block
        try:
            self.release()
        except LockNotHeld:
            if not quietly:
                raise

    def _confirm(self, grant: Grant) -> bool:
        holder = store.holder(self.name)
        return holder is not None and holder.id == grant.id

    def _grant(self) -> Grant | None:
        return process.holdings.grants.get(self.name)

    def _own_grant(self) -> Grant:
        if grant := self._grant():
            return grant
        raise LockNotHeld(f"This thread does not hold the lock {self.name!r}.")

    def _loss(self) -> LockLost:
        return LockLost(f"The lock {self.name!r} was lost: it expired, was forced open, or Redis forgot it.")


def _give_back(grant: Grant) -> None:
    grant.end()
    process.watchdog.forget(grant)
    try:
        with time_limit(store.GRACE):
            if not store.release(grant.name, grant.id):
                grant.mark_lost()
    except LockUnavailable as error:
        # The work is done, and was done within the lease, so this is not the holder's problem.
        logger.warning("lock_release_deferred", extra={"lock": grant.name, "error": error})
        process.watchdog.abandon(grant)
    if grant.lost:
        grant.count_loss()
