"""Several locks, all or none."""

import contextlib
import math
import time
from collections.abc import Iterable
from typing import Any, Self

from shop.infra.redis.deadlines import time_limit

from . import store
from .errors import LockTimeout, LockUnavailable
from .lock import Lock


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
        _let_go(self._locks.values(), in_block=True, quietly=error_type is not None)

    def acquire(self) -> None:
        self._take(in_block=False)

    def release(self) -> None:
        _let_go(self._locks.values(), in_block=False, quietly=False)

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
                _let_go(taken, in_block=in_block, quietly=True)
            raise


def _let_go(locks: Iterable[Lock], *, in_block: bool, quietly: bool) -> None:
    """Last to first, and every one of them even if some raise."""
    with time_limit(2 * store.GRACE), contextlib.ExitStack() as releases:
        for lock in locks:
            releases.callback(lock._let_go, in_block=in_block, quietly=quietly)
