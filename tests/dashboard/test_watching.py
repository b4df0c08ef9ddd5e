import re
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
from django.core.cache import caches
from django.db import connection
from django.test.utils import CaptureQueriesContext

from shop.dashboard.control import sharing
from shop.dashboard.control.tally import count_orders
from shop.infra.jobs.models import JobRun
from shop.infra.jobs.registry import JOBS
from shop.infra.redis import state_redis
from shop.inventory.moving import move_units
from shop.waiting import line
from tests.support.selling import make_sale

from .staff import room, signed_in_as, write_order

pytestmark = pytest.mark.django_db


def figures(client, sale):
    return dict(re.findall(r"<dt>(.+?)</dt>\s*<dd>(.+?)</dd>", client.get(f"{room(sale)}live/").text))


def test_the_room_shows_its_own_sales_units_queue_and_the_money_that_was_kept():
    sale, other = make_sale(stock={"A": 1500, "B": 5}, queue_rate=1), make_sale("other", stock={"C": 9})
    move_units({sale.offers.first().pk: 2}, source="available", target="held")
    move_units({sale.offers.last().pk: 3}, source="available", target="sold")
    for status, total in {"paid": 1250, "fulfilled": 100, "held": 7, "refunded": 7, "expired": 7}.items():
        write_order(sale, status=status, total=total), write_order(other, status=status)
    write_order(sale, status="paid", is_test=True)
    state_redis().zadd(line.keys(sale.pk)[0], {"1": 1, "2": 2, "3": 3, "4": 4, "5": 5})  # The first goes in at once.
    shown = {"Available": "1,500", "Held": "2", "Sold": "3", "In the queue": "4", "Revenue": "$13.50"}
    assert figures(signed_in_as("Viewer"), sale) == shown


def test_the_room_shows_the_real_rate_and_why_and_only_while_there_is_a_queue():
    sale, empty = make_sale(stock=0, queue_rate=20), make_sale("empty", stock={"B": 1}, queue_rate=20)
    state_redis().zadd(line.keys(sale.pk)[0], {"1": 1})
    viewer = signed_in_as("Viewer")
    assert "0 a second let in lately: everything is sold" in viewer.get(f"{room(sale)}live/").text
    assert "In the queue" not in figures(viewer, empty)


def test_the_bars_widen_to_take_in_every_order():
    sale, opening = make_sale(stock=1), datetime(2026, 1, 1, 12, 0, 1, tzinfo=UTC)
    for seconds, status in [(0, "paid"), (3, "expired"), (4, "held"), (60, "paid")]:
        write_order(sale, status=status, created_at=opening + timedelta(seconds=seconds))
    tally = count_orders(sale.pk)
    assert (tally.step.seconds, tally.placed, +tally.paid) == (5, {0: 2, 1: 1, 12: 1}, {0: 1, 12: 1})
    write_order(sale, created_at=opening + timedelta(days=40))
    tally = count_orders(sale.pk)
    assert (tally.step.days, tally.placed) == (1, {0: 4, 40: 1})


def test_watching_writes_and_locks_nothing():
    sale, client = make_sale(stock=1), signed_in_as("Viewer")
    write_order(sale, expires_at=datetime(2020, 1, 1, tzinfo=UTC))
    with CaptureQueriesContext(connection) as queries:
        client.get(room(sale)), client.get(f"{room(sale)}live/")
    statements = " ".join(query["sql"] for query in queries)
    assert statements.count("date_bin") == 1  # The update used the page's count.
    assert not re.search(r"\b(UPDATE|INSERT|DELETE|SHARE|LOCK)\b", statements)


def test_the_room_warns_of_stalled_jobs_until_they_are_on_time():
    sale, client = make_sale(stock=1), signed_in_as("Viewer")
    assert "Jobs are stalled" in client.get(f"{room(sale)}live/").text
    JobRun.objects.bulk_create(JobRun(job=name, scheduled_for=datetime.now(UTC)) for name in JOBS)
    assert "Jobs are stalled" not in client.get(room(sale)).text


def test_of_many_watchers_one_works_and_the_others_do_not_wait():
    began, may_finish, runs = threading.Event(), threading.Event(), []

    def work():
        runs.append(1), began.set(), may_finish.wait(30)
        return len(runs)

    def watch():
        return sharing.shared("figures", work, seconds=30)

    with ThreadPoolExecutor() as threads:
        first = threads.submit(watch)
        began.wait(30)
        assert [watch() for _ in range(5)] == [None] * 5
        may_finish.set()
    assert (first.result(), watch(), watch()) == (1, 1, 1)
    caches["state"].delete("shared:figures:turn")  # The control: its time is up.
    assert watch() == 2


def test_slow_work_is_repeated_less_often():
    sharing.shared("slow", lambda: threading.Event().wait(0.03), seconds=1, rest=1000)
    assert caches["state"].ttl("shared:slow:turn") > 10
