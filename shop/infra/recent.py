"""For what a whole crowd is shown. Never decide anything by it: checkout and payment read for themselves."""

from collections.abc import Callable
from functools import lru_cache, wraps
from time import monotonic
from typing import Any


def this_second() -> int:
    return int(monotonic())


def recent[**P, T](read: Callable[P, T]) -> Callable[P, T]:
    """A process reads once a second for the same arguments. Its threads share the answer, so do not change it."""
    during = lru_cache(maxsize=1)(lambda second: lru_cache(read))

    @wraps(read)
    def answer(*args: Any, **kwargs: Any) -> T:
        return during(this_second())(*args, **kwargs)

    return answer
