"""A re-entrant lock across threads, processes and machines, and several of them at once."""

import contextlib
import logging
import math
import time
from collections.abc import Callable, Iterable
from typing import Any, Self

from django.conf import settings

from shop.infra.redis.deadlines import time_limit

from . import acquiring, store
from .errors import LockLost, LockNotHeld, LockTimeout, LockUnavailable
from .grant import Grant, Terms
from .process import process

logger = logging.getLogger(__name__)

LONGEST = 10 * 365 * 24 * 3600  # Far longer, and Redis would refuse the expiry after it had written the key.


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
        self.terms = _terms(wait, lease, renewed_lease, max_hold, replicas, on_lost)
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


def _terms(
    wait: float | None,
    lease: float | None,
    renewed_lease: float | None,
    max_hold: float | None,
    replicas: int | None,
    on_lost: Callable[[str], object] | None,
) -> Terms:
    """A lock's arguments, checked and filled in from the settings."""
    wait = settings.LOCK_WAIT if wait is None else wait
    replicas = settings.LOCK_REPLICAS if replicas is None else replicas
    if not wait >= 0:
        raise ValueError(f"wait must be 0 or more seconds, not {wait!r}.")
    if not isinstance(replicas, int) or replicas < 0:
        raise ValueError(f"replicas must be a whole number, 0 or more, not {replicas!r}.")
    for name, seconds in (("lease", lease), ("renewed_lease", renewed_lease), ("max_hold", max_hold)):
        if seconds is not None and not 0.001 <= seconds <= LONGEST:
            raise ValueError(f"{name} must be from 0.001 to {LONGEST} seconds, not {seconds!r}.")

    if lease is not None:
        if renewed_lease or max_hold:
            raise ValueError("A lock with a lease is never renewed, so it takes neither renewed_lease nor max_hold.")
        return Terms(wait, lease, math.inf, lease, replicas, on_lost)
    max_hold = max_hold or settings.LOCK_MAX_HOLD
    renew_every = renewed_lease / 3 if renewed_lease else settings.LOCK_RENEW_EVERY
    return Terms(wait, min(renewed_lease or settings.LOCK_LEASE, max_hold), renew_every, max_hold, replicas, on_lost)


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


class MultiLock:
    """Takes its locks in the order of their names, so that two of these cannot deadlock, and within one wait.

    The options are those of `Lock`.
    """

    def __init__(self, names: Iterable[str], **options: Any) -> None:
        if isinstance(names, str):
            raise ValueError(f"MultiLock takes a list of names, not the one name {names!r}.")
        self._locks = {name: Lock(name, **options) for name in sorted(set(names))}

    def __getitem__(self, name: str) -> Lock:
        return self._locks[name]

    def __enter__(self) -> Self:
        self._take(in_block=True)
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        _let_all_go(self._locks.values(), in_block=True, quietly=error_type is not None)

    def acquire(self) -> None:
        self._take(in_block=False)

    def release(self) -> None:
        _let_all_go(self._locks.values(), in_block=False, quietly=False)

    def ensure_held(self) -> None:
        for lock in self._locks.values():
            lock.ensure_held()

    @property
    def lost(self) -> bool:
        return any(lock.lost for lock in self._locks.values())

    def _take(self, *, in_block: bool) -> None:
        started, taken = time.monotonic(), []
        try:
            for lock in self._locks.values():
                lock._take(started, in_block=in_block)
                taken.append(lock)
            if self.lost:
                raise LockTimeout(f"One of the locks {list(self._locks)} expired during the wait for another.")
        except BaseException as error:
            # If Redis has used up the wait, leave the releases to the watchdog.
            with time_limit(0 if isinstance(error, LockUnavailable) else math.inf):
                _let_all_go(taken, in_block=in_block, quietly=True)
            raise


def _let_all_go(locks: Iterable[Lock], *, in_block: bool, quietly: bool) -> None:
    """Last to first, and every one of them even if some raise."""
    with time_limit(2 * store.GRACE), contextlib.ExitStack() as releases:
        for lock in locks:
            releases.callback(lock._let_go, in_block=in_block, quietly=quietly)
