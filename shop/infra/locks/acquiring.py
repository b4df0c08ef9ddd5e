"""Wait in a lock's queue until it is handed over."""

import random
import time

from shop.infra.redis.deadlines import time_limit

from . import metrics, store
from .errors import LockTimeout
from .grant import Grant, Terms
from .process import process

# Seconds that the queue bears with a silent waiter: to show a sign of life, or to claim a lock handed to it.
PATIENCE = 1.0


def acquire(name: str, terms: Terms, deadline: float) -> Grant:
    grant, began = Grant(name, process.new_id(), terms), time.monotonic()
    try:
        granted = _wait_for_turn(grant, deadline)
        if granted and terms.replicas:
            with time_limit(_time_for_call(deadline)):
                store.replicate(name, grant.id, lease=terms.lease, replicas=terms.replicas)
    except BaseException:
        process.watchdog.abandon(grant)  # Redis may have granted it, and only the reply was lost.
        metrics.UNAVAILABLE.observe(time.monotonic() - began)
        raise
    (metrics.GRANTED if granted else metrics.TIMED_OUT).observe(time.monotonic() - began)
    if not granted:
        raise LockTimeout(f"The lock {name!r} was still held by someone else after {terms.wait:g} s.")
    process.watchdog.watch(grant)
    return grant


def _wait_for_turn(grant: Grant, deadline: float) -> bool:
    terms, subscription = grant.terms, process.subscription
    time_to_claim = min(terms.lease, PATIENCE)
    place, backoff = b"", PATIENCE / 4
    while True:
        # New for each request, so that news of a turn that has lapsed cannot pass for the answer to a later one.
        ticket, asked_at = subscription.join(), time.monotonic()
        last_try = asked_at >= deadline
        try:
            with time_limit(_time_for_call(deadline)):
                answer = _ask(grant, place, ticket, stay=not last_try)
            if isinstance(answer, int):
                grant.begin(answer, valid_until=asked_at + terms.lease)
                return True
            if last_try:
                return False
            # Nobody announces a lease that runs out, so look again then. The backoff is for a lost message.
            pause = min(backoff * random.uniform(0.7, 1), answer.lease_left + 0.002, deadline - time.monotonic())
            token = subscription.receive(ticket, pause)
        finally:
            subscription.leave(ticket)

        # Asking again claims the lock. That can be left to the watchdog, if there is one and the news is fresh.
        if token and terms.renewed and not terms.replicas and time.monotonic() < asked_at + time_to_claim / 2:
            grant.begin(token, valid_until=asked_at + time_to_claim, claimed=False)
            return True
        place, backoff = answer.place, min(backoff * 2, PATIENCE / 2)


def _ask(grant: Grant, place: bytes, ticket: int, *, stay: bool) -> int | store.Queued:
    return store.acquire(
        grant.name,
        grant.id,
        lease=grant.terms.lease,
        patience=PATIENCE if stay else 0,
        place=place,
        listening=process.subscription.counted,
        ticket=ticket,
        channel=process.subscription.channel,
    )


def _time_for_call(deadline: float) -> float:
    return max(deadline - time.monotonic(), store.GRACE)
