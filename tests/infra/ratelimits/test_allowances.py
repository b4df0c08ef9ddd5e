import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from shop.infra.ratelimits.allowances import give_back, spend
from shop.infra.ratelimits.rules import Rule
from shop.infra.redis import state_redis
from shop.infra.refusals import RateLimited


def daily(count):
    return Rule(count, 86_400, "address")


def wait_for(allowances):
    try:
        spend(allowances)
    except RateLimited as refusal:
        return refusal.retry_after
    return 0


@pytest.mark.parametrize("count", [1, 7, 50, 200])
def test_of_200_racing_requests_exactly_the_count_pass(count):
    with ThreadPoolExecutor(16) as threads:
        assert list(threads.map(wait_for, [{"a": daily(count)}] * 200)).count(0) == count


def test_a_refusal_uses_up_nothing_and_names_the_longest_wait():
    allowances = {"roomy": daily(3), "short": Rule(1, 3600, "address"), "long": daily(1)}
    spend(allowances)
    assert all(86_000 < wait_for(allowances) <= 86_400 for _ in range(5))
    assert [wait_for({"roomy": daily(3)}) == 0 for _ in range(3)] == [True, True, False]


def test_waiting_as_long_as_told_is_enough():
    allowances = {"a": Rule(2, 2, "address")}
    while not (wait := wait_for(allowances)):
        pass
    time.sleep(wait)
    assert (wait, wait_for(allowances)) == (1, 0)


def test_a_key_expires_when_its_allowance_is_whole_again():
    spend({"a": daily(24)})
    assert 3500 < state_redis().ttl("a") <= 3600


def test_giving_back_never_adds_to_a_whole_allowance():
    allowances = {"a": daily(1)}
    spend(allowances)
    for _ in range(3):
        give_back(allowances)
    assert [wait_for(allowances) == 0 for _ in range(2)] == [True, False]
