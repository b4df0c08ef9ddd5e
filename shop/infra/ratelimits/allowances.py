"""The counting: one atomic round trip, however many rules there are, by Redis's clock."""

from collections.abc import Mapping
from pathlib import Path

from shop.infra.redis import Script, state_redis
from shop.infra.refusals import RateLimited

from .rules import Rule

SPEND = Script(Path(__file__).with_name("spend.lua"))


def spend(allowances: Mapping[str, Rule]) -> None:
    """Count a request under every key, or raise `RateLimited` and count it under none."""
    if wait := _change(allowances, 1):
        raise RateLimited(wait)


def give_back(allowances: Mapping[str, Rule]) -> None:
    _change(allowances, -1)


def _change(allowances: Mapping[str, Rule], requests: int) -> int:
    if not allowances:
        return 0
    terms = [number for rule in allowances.values() for number in (rule.count, rule.seconds)]
    return int(SPEND(state_redis(), list(allowances), [requests, *terms]))
