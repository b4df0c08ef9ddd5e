"""Each figure moves when the thing that it names happens."""

import threading
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models.functions import Now

from shop.infra.jobs.models import JobRun
from shop.infra.locks import Lock, LockLost, store
from shop.infra.outbox import enqueue_mail
from shop.infra.outbox.models import OutboxMessage
from shop.infra.redis import state_redis
from shop.infra.redis.clients import client_for
from shop.monitoring.metrics import pools, readings
from tests.support.api import Shopper  # shop-only
from tests.support.monitoring import BEARER, TOKEN, Metrics
from tests.support.selling import make_sale  # shop-only

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def scrape(client, settings, monkeypatch):
    settings.MONITOR_TOKEN = TOKEN
    monkeypatch.setattr(readings, "PATIENCE", 30)
    return lambda: Metrics(client.get("/metrics", headers=BEARER | {"Host": "10.1.2.3:8000"}).text)


@pytest.fixture
def rise(scrape):
    before = scrape()
    return lambda name, /, **labels: scrape()(name, **labels) - before(name, **labels)


@pytest.mark.parametrize(
    ("token", "headers", "status"),
    [
        (TOKEN, {}, 401),
        (TOKEN, {"Authorization": f"Bearer {TOKEN}x"}, 401),
        (TOKEN, {"Authorization": "Bearer ß"}, 401),
        ("", {"Authorization": "Bearer "}, 401),
        (TOKEN, BEARER | {"X-Forwarded-For": "127.0.0.1"}, 404),
    ],
)
def test_metrics_need_the_token_and_are_never_served_through_a_proxy(client, settings, token, headers, status):
    settings.MONITOR_TOKEN = token
    response = client.get("/metrics", headers=headers)
    assert (response.status_code, "doorbuster" in response.text) == (status, False)


def test_a_client_cannot_add_series(client, scrape):
    def wander(number):
        for path in (f"/nowhere-{number}", f"/sales/sale-{number}/", f"/static/{number}.css", f"/admin/{number}/"):
            client.get(path)
            client.generic(f"METHOD{number}", path)
        return len(scrape().samples)

    assert wander(1) == wander(2)


# shop-only: begin
def test_checkouts_are_counted_by_outcome(rise, settings):
    settings.CHECKOUT_STRATEGY = "redis_lock"
    make_sale(stock=1)
    winner, loser = Shopper(), Shopper()
    assert [each.order(key="k").status_code for each in (winner, winner, loser, loser)] == [201, 200, 409, 409]
    assert [rise("checkouts_total", outcome=each) for each in ("placed", "replayed", "all_held")] == [1, 1, 2]
    assert rise("requests_total", view="api:place_order", method="POST", status="409") == 2
    assert rise("checkout_write_seconds_count", strategy="redis_lock") == 1
    assert rise("lock_wait_seconds_count", outcome="granted") == 1


# shop-only: end


def test_a_wait_that_runs_out_and_a_lost_lock_are_counted_once(rise):
    with pytest.raises(LockLost), Lock("counted") as lock:  # noqa: PT012
        rival = threading.Thread(target=Lock("counted", wait=0.05).try_acquire)
        rival.start()
        rival.join()
        store.release("counted", store.holder("counted").id)
        lock.ensure_held()
    assert rise("lock_wait_seconds_count", outcome="timeout") == 1
    assert rise("lock_wait_seconds_sum", outcome="timeout") >= 0.04
    assert rise("lock_losses_total") == 1


def test_a_connection_that_is_lent_out_shows(scrape):
    connection.ensure_connection()
    lent = [connection.pool.getconn() for _ in range(3)]
    pools._sample_database()
    for each in lent:
        connection.pool.putconn(each)
    assert scrape()("pool_in_use", pool="database") >= 4
    assert scrape()("pool_limit", pool="database") == 64


def test_redis_connections_that_are_lent_out_are_counted(scrape):
    pool = state_redis().connection_pool
    pools._sample_redis()
    before = scrape()("pool_in_use", pool="redis")
    lent = [pool.get_connection() for _ in range(3)]
    pools._sample_redis()
    for each in lent:
        pool.release(each)
    assert scrape()("pool_in_use", pool="redis") == before + 3


def test_late_jobs_undelivered_messages_and_waiting_tasks_show(scrape, rise, settings):
    ago = Now() - timedelta(minutes=10)
    JobRun.objects.create(job="prune_outbox", scheduled_for=ago, due_at=ago)
    JobRun.objects.create(job="prune_runs", scheduled_for=ago, due_at=Now() + timedelta(hours=1))
    for key in "abcd":
        enqueue_mail(key=key, to=["a@example.com"], subject="Hello", text="Hello")
    OutboxMessage.objects.filter(key="a").update(created_at=ago)
    OutboxMessage.objects.filter(key="b").update(state="failed", finished_at=Now())
    OutboxMessage.objects.filter(key="c").update(state="done", finished_at=Now())
    broker = client_for(settings.REDIS_BROKER_URL)
    broker.lpush("celery", "one", "two")
    metrics, queued = scrape(), rise("celery_queue_length", queue="celery")
    broker.lpop("celery", 2)

    assert queued == 2
    assert metrics("job_lag_seconds", name="prune_outbox") >= 600
    assert metrics.values("job_lag_seconds", name="prune_runs") == [0]
    assert [metrics("job_stalled", name=name) for name in ("prune_outbox", "prune_runs")] == [1, 0]
    assert (metrics("outbox_depth"), metrics("outbox_parked")) == (2, 1)
    assert metrics("outbox_oldest_seconds") >= 600


def test_a_parked_message_hides_no_other_kind_and_refused_mail_is_not_parked(scrape):
    rows = [("send_mail", "failed", 0), ("tell_bank", "failed", 0), *(("send_mail", "refused", age) for age in (0, 2))]
    for key, (handler, state, hours) in enumerate(rows):
        ended = Now() - timedelta(hours=hours)
        OutboxMessage.objects.create(key=key, handler=handler, arguments={}, state=state, finished_at=ended)
    metrics = scrape()
    assert [metrics("outbox_parked", handler=name) for name in ("send_mail", "tell_bank")] == [1, 1]
    assert metrics("outbox_refused") == 1


# shop-only: begin
def test_a_waiting_rooms_length_shows(scrape):
    make_sale(stock=5, queue_rate=1, paused=True)
    for _ in range(3):
        assert Shopper().post("/api/v1/sales/drop/queue", {}, "application/json").json()["state"] == "waiting"
    assert scrape()("waiting_room_length", sale="drop") == 3


# shop-only: end


def test_scrapes_do_not_pile_up_behind_a_reading_that_hangs(scrape, settings, monkeypatch):
    release, calls = threading.Event(), []
    monkeypatch.setattr(readings, "stuck", lambda: calls.append(release.wait()) or [], raising=False)
    monkeypatch.setattr(readings, "PATIENCE", 0.01)
    settings.METRIC_READINGS = {"stuck": f"{readings.__name__}.stuck"}
    assert [scrape().values("reading_ok") for _ in range(3)] == [[0]] * 3
    release.set()
    readings._latest.pop("stuck").result()
    assert len(calls) == 1
