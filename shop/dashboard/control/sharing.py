"""Work that is done once for everyone who watches, on whichever node."""

import time
from collections.abc import Callable

from django.core.cache import caches

LONGEST_WORK = 15  # Seconds. Then its process is taken to be dead.
LONGEST_REST = 60


def shared[T](name: str, work: Callable[[], T], *, seconds: float, rest: float = 0) -> T | None:
    """The last result, or a new one if it is `seconds` old and `rest` times as old as the work took.

    None means that there is none yet, and someone else is on it.
    """
    store = caches["state"]  # With the cache down, every watcher would do the work.
    turn, result = f"shared:{name}:turn", f"shared:{name}"
    if not store.add(turn, True, LONGEST_WORK):
        return store.get(result)  # type: ignore[no-any-return]
    began = time.monotonic()
    try:
        value = work()
    finally:
        fresh_for = min(max(seconds, rest * (time.monotonic() - began)), LONGEST_REST)
        store.set(turn, True, fresh_for)
    store.set(result, value, fresh_for + LONGEST_WORK)
    return value
