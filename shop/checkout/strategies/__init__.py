"""Ways to settle a race for stock, chosen by `CHECKOUT_STRATEGY`. See docs/checkout.md."""

from functools import cache

from django.conf import settings
from django.utils.module_loading import import_string

from .base import Strategy

__all__ = ["Strategy"]

STRATEGIES = {
    "select_for_update": f"{__name__}.select_for_update.SelectForUpdate",
    "redis_lock": f"{__name__}.redis_lock.RedisLock",
    "optimistic": f"{__name__}.optimistic.Optimistic",
    "atomic": f"{__name__}.atomic.Atomic",
}


class UnknownStrategy(Exception):
    def __init__(self, name: str, cause: str = "") -> None:
        allowed = f"one of: {', '.join(STRATEGIES)}; or the dotted path of a Strategy subclass"
        super().__init__(f"CHECKOUT_STRATEGY is {name!r}. It must be {allowed}. {cause}".strip())


def get_strategy() -> Strategy:
    return _load(settings.CHECKOUT_STRATEGY)


@cache
def _load(name: str) -> Strategy:
    try:
        found = import_string(STRATEGIES.get(name.lower(), name))
    except (ImportError, TypeError, ValueError) as error:
        raise UnknownStrategy(name, f"{error}." if "." in name else "") from error
    if not (isinstance(found, type) and issubclass(found, Strategy)):
        raise UnknownStrategy(name)
    return found()
