"""Queues whose time passes only when a test says so: at `SLOW`, a test's own seconds admit nobody."""

from datetime import timedelta

from django.db.models import F

from shop.accounts.identity import Identity
from shop.infra.redis import state_redis
from shop.sales.models import Sale
from shop.snapshots import store
from shop.snapshots.reading import current_availability
from shop.waiting import line, room
from tests.support.selling import make_buyers, make_sale

SLOW = 0.001
STEP = 1000  # Seconds between admissions at that rate.


def make_queue(*, stock=100, **terms):
    return make_sale(stock=stock, **{"queue_rate": SLOW, **terms})


def join(buyer):
    return room.join_queue(current_availability("drop"), Identity.of(buyer))


def place_of(buyer):
    return room.find_place(current_availability("drop"), Identity.of(buyer))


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
    redis, (_, door, turns, due) = state_redis(), line.keys(Sale.objects.get().id)
    redis.hincrbyfloat(door, "clock", -seconds)
    for key in (turns, due):
        for shopper in redis.hkeys(key):
            redis.hincrbyfloat(key, shopper, -seconds)
