"""The counting: one atomic round trip, however many rules there are, by Redis's clock."""

from collections.abc import Mapping
from contextvars import ContextVar
from pathlib import Path

from shop.infra.redis import Script, state_redis
from shop.infra.refusals import RateLimited

from .rules import Rule

type Allowances = Mapping[str, Rule]  # By their keys in Redis.

SPENDING = Path(__file__).with_name("spending.lua")  # Another script can begin with it, and so spare a round trip.
_SPEND = Script(SPENDING, SPENDING.with_name("spend.lua"))
_unspent: ContextVar[Allowances | None] = ContextVar("unspent", default=None)


def spend(allowances: Allowances) -> None:
    """Count a request under every key, or raise `RateLimited` and count it under none."""
    if wait := _change(allowances, 1):
        raise RateLimited(wait)


def spend_later(allowances: Allowances) -> None:
    """Leave them to the request's first script that can spend them, which must come before it changes anything."""
    _unspent.set(allowances)


def take_unspent() -> Allowances:
    allowances = _unspent.get()
    _unspent.set(None)
    return allowances or {}


def give_back(allowances: Allowances) -> None:
    _change(allowances, -1)


def terms_of(allowances: Allowances) -> str:
    return " ".join([f"{rule.count}/{rule.seconds}" for rule in allowances.values()])


def _change(allowances: Allowances, requests: int) -> int:
    return int(_SPEND(state_redis(), list(allowances), [terms_of(allowances), requests])) if allowances else 0
