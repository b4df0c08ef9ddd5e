"""Queues whose time passes only when a test says so: at `SLOW`, a test's own seconds admit nobody."""

from datetime import timedelta

from django.db.models import F

from shop.accounts.identity import Identity
from shop.infra.redis import state_redis
from shop.sales.models import Sale
from shop.snapshots import store
from shop.snapshots.reading import current_availability
from shop.waiting import clock, line, room
from tests.support.selling import make_buyers, make_sale

SLOW = 0.001
STEP = 1000  # Seconds between admissions at that rate.
OUTAGE = 2_000_000


def make_queue(*, stock=100, **terms):
    return make_sale(stock=stock, **{"queue_rate": SLOW, **terms})


def join(buyer):
    return room.join_queue(current_availability("drop"), Identity.of(buyer))


def place_of(buyer, **how):
    return room.find_place(current_availability("drop"), Identity.of(buyer), **how)


def line_up(count):
    """In an open sale the first is admitted at once."""
    buyers = make_buyers(count)
    for buyer in buyers:
        join(buyer)
    return buyers


def positions(buyers):
    """0 is admitted."""
    return [place_of(buyer).position for buyer in buyers]


def change_sale(**terms):
    Sale.objects.update(**terms)
    store.expire("drop")


def pass_time(seconds):
    """Move the opening and every time that Redis holds into the past."""
    change_sale(starts_at=F("starts_at") - timedelta(seconds=seconds))
    age_queue(Sale.objects.get(slug="drop").id, seconds)


def age_queue(sale_id, seconds):
    redis, keys = state_redis(), {key.rpartition(":")[2]: key for key in line.keys(sale_id)}
    changes = redis.pipeline()
    for field, value in redis.hgetall(keys["door"]).items():
        if field in {b"clock", b"stopped_at", b"resumed_at", b"rolled_at", b"last_turn_ends"} and float(value):
            changes.hincrbyfloat(keys["door"], field, -seconds)
    for name in ("turns", "due", "called"):
        for shopper in redis.hkeys(keys[name]):
            changes.hincrbyfloat(keys[name], shopper, -seconds)
    for name in ("kept_until", "ordering"):
        for shopper in redis.zrange(keys[name], 0, -1):
            changes.zincrby(keys[name], -seconds, shopper)
    changes.execute()


def wait(seconds, *, asking=()):
    """With the clock ticking, while these shoppers keep their pages open."""
    sale_id = Sale.objects.get(slug="drop").id
    for _ in range(seconds):
        age_queue(sale_id, 1)
        clock.tick("drop")
        positions(asking)
