"""Wait in a lock's queue until it is handed over."""

import random
import time

from shop.infra.redis.deadlines import time_limit

from . import store
from .errors import LockTimeout
from .grant import Grant
from .process import process
from .terms import Terms

# Seconds that the queue bears with a silent waiter: to show a sign of life, or to claim a lock handed to it.
PATIENCE = 1.0


def acquire(name: str, terms: Terms, deadline: float) -> Grant:
    grant = Grant(name, process.new_id(), terms)
    process.subscription.join(grant.id)
    try:
        granted = _wait_for_turn(grant, deadline)
        if granted and terms.replicas:
            with time_limit(_time_for_call(deadline)):
                store.replicate(name, grant.id, lease=terms.lease, replicas=terms.replicas)
    except BaseException:
        process.watchdog.abandon(grant)  # Redis may have granted it, and only the reply was lost.
        raise
    finally:
        process.subscription.leave(grant.id)
    if not granted:
        raise LockTimeout(f"The lock {name!r} was still held by someone else after {terms.wait:g} s.")
    process.watchdog.watch(grant)
    return grant


def _wait_for_turn(grant: Grant, deadline: float) -> bool:
    terms, subscription = grant.terms, process.subscription
    time_to_claim = min(terms.lease, PATIENCE)
    place, backoff = b"", PATIENCE / 4
    while True:
        asked_at = time.monotonic()
        last_try = asked_at >= deadline
        with time_limit(_time_for_call(deadline)):
            answer = store.acquire(
                grant.name,
                grant.id,
                lease=terms.lease,
                patience=0 if last_try else PATIENCE,
                place=place,
                channel=subscription.channel,
                listening=subscription.counted,
            )
        if isinstance(answer, int):
            grant.begin(answer, valid_until=asked_at + terms.lease)
            return True
        if last_try:
            return False

        place = answer.place
        # Nobody announces a lease that runs out, so look again then. The backoff is for a message that got lost.
        pause = min(backoff * random.uniform(0.7, 1), answer.lease_left + 0.002, deadline - time.monotonic())
        backoff = min(backoff * 2, PATIENCE / 2)
        token = subscription.receive(grant.id, pause)
        # Stale news may be of a lock that has moved on, and a plain lease has no watchdog to claim it: ask again.
        if token and terms.renewed and not terms.replicas and time.monotonic() < asked_at + time_to_claim / 2:
            grant.begin(token, valid_until=asked_at + time_to_claim, claimed=False)
            return True


def _time_for_call(deadline: float) -> float:
    return max(deadline - time.monotonic(), store.GRACE)
