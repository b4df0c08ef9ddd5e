"""For what a whole crowd is shown. Never decide anything by it: checkout and payment read for themselves."""

from collections.abc import Callable
from functools import lru_cache, wraps
from time import monotonic
from typing import Any


def this_second() -> int:
    return int(monotonic())


def recent[**P, T](read: Callable[P, T]) -> Callable[P, T]:
    """An answer is kept until the second ends. The process's threads share it, so do not change it."""
    during = lru_cache(maxsize=1)(lambda second: lru_cache(read))

    @wraps(read)
    def answer(*args: Any, **kwargs: Any) -> T:
        return during(this_second())(*args, **kwargs)

    return answer
