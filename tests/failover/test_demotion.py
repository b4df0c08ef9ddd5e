"""A managed failover: the old primary stays up as a replica, with its connections, and the address moves."""

import contextlib
import queue

import psycopg
import pytest
import redis
from django.core.cache import caches
from django.db import connection
from django.test import override_settings

from deploy.local import lifecycle, postgres
from deploy.local.ports import HOST
from deploy.local.redis_alone import temporary_redis
from deploy.local.redis_process import ask
from deploy.local.supervisor import Supervisor
from loadtests.drills.managed import managed_postgres, managed_redis
from shop.infra.fanout.announcements import CHANNEL, Listener, announce
from shop.infra.locks import Lock
from shop.infra.probes.readiness import Database
from shop.infra.probes.servers import Redis
from shop.infra.redis import state_redis, watching
from shop.infra.redis.warming import warm_pools
from shop.infra.refusals import Unavailable, as_refusal
from shop.infra.sessions import SessionStore
from tests.infra.jobs.cluster import cluster  # noqa: F401
from tests.support.databases import database_url
from tests.support.patience import soon, wait_until
from tests.support.pointing import pointed_at


@pytest.fixture
def failover():
    """With Redis in every role behind one address."""
    with temporary_redis() as stack, managed_redis(stack) as failover:
        state, cache = (f"redis://{HOST}:{stack.port('redis')}/{number}" for number in (0, 1))
        urls = {"REDIS_STATE_URL": state, "REDIS_LOCK_URL": state, "REDIS_CACHE_URL": cache}
        located = {
            name: caches.settings[name] | {"LOCATION": [url]}
            for name, url in {"default": cache, "state": state}.items()
        }
        with override_settings(**urls, CACHES=located):
            state_redis.cache_clear()
            failover.url = state
            yield failover
    state_redis.cache_clear()


def fail_over(failover):
    failover.swap_roles()
    failover.move_address()


def problem_with(check):
    try:
        check.run()
    except Exception as error:
        return str(error)
    return ""


def test_one_refused_write_moves_every_role_of_a_process(failover, name):
    plain = redis.Redis.from_url(failover.url)
    plain.ping()
    warm_pools(connections=4)
    heard = queue.SimpleQueue()
    (listener := Listener(heard.put)).wanted.set()
    listener.start()
    try:
        soon(lambda: ask(failover.old_port, "PUBSUB", "CHANNELS"))
        fail_over(failover)
        with pytest.raises(redis.ConnectionError, match="replica"):
            SessionStore().create()

        with contextlib.ExitStack() as borrowed:  # Not only the connection that was refused.
            pool = state_redis().connection_pool
            for _ in range(4):
                borrowed.callback(pool.release, pool.get_connection())
                SessionStore().create()
        assert caches["default"].set("page", "cached")
        with Lock(name) as lock:
            assert lock.owned()
        soon(lambda: ask(failover.new_port, "PUBSUB", "CHANNELS") == [CHANNEL.encode()])
        announce("sale")
        assert heard.get(timeout=30) == "sale"
    finally:
        listener.stop()

    for _ in range(3):  # The control: redis-py by itself stays, and its pings are answered.
        assert plain.ping()
        with pytest.raises(redis.ReadOnlyError):
            plain.set("key", "value")


def test_health_fails_for_as_long_as_the_address_leads_to_a_replica(failover):
    check = Redis("REDIS_STATE_URL")
    assert problem_with(check) == ""
    failover.swap_roles()
    assert all("takes no writes" in problem_with(check) for _ in range(3))
    failover.move_address()
    assert problem_with(check) == ""
    assert ask(failover.new_port, "DBSIZE") == 0


def test_a_process_that_only_reads_leaves_a_replica_that_has_fallen_behind(failover):
    state_redis().set("session", "signed in")
    fail_over(failover)
    assert ask(failover.old_port, "CONFIG SET", "masterauth", "wrong")
    assert ask(failover.old_port, "CLIENT", "KILL", "TYPE", "master")
    assert ask(failover.new_port, "DEL", "session")
    assert state_redis().get("session") == b"signed in"  # The control.
    watching.try_each_server()
    assert state_redis().get("session") is None


def test_a_worker_and_a_beat_move_to_the_new_primary_without_ending(failover, cluster):  # noqa: F811
    def tasks_sent(port):
        return ask(port, "INFO", "commandstats").get("cmdstat_lpush", {}).get("calls", 0)

    def runs():
        with connection.cursor() as cursor:
            return cursor.execute("SELECT count(*) FROM jobs_jobrun WHERE state = 'done'").fetchone()[0]

    cluster.environment["REDIS_BROKER_URL"] = failover.url
    processes = [cluster.worker("relay_outbox", WORKER_CONCURRENCY="1"), cluster.beat()]
    wait_until(runs)
    failover.swap_roles()
    soon(lambda: "Couldn't apply scheduled task" in cluster.log())
    failover.move_address()
    before = tasks_sent(failover.new_port), runs()
    soon(lambda: tasks_sent(failover.new_port) > before[0] + 3 and runs() > before[1] + 1)
    assert [process.poll() for process in processes] == [None, None]


def write():
    """As one request would."""
    try:
        with connection.cursor() as cursor:
            cursor.execute("CREATE TABLE IF NOT EXISTS note (id int); INSERT INTO note VALUES (1)")
    except Exception as error:
        return as_refusal(error) or error
    finally:
        connection.close()
    return "written"


def test_postgres_is_neither_used_nor_ready_as_a_standby_and_the_new_primary_is_found(transactional_db):
    with lifecycle.temporary() as stack:
        Supervisor(stack).boot([postgres.program(stack)])
        Supervisor(stack).start([postgres.program(stack)])
        with managed_postgres(stack) as failover, pointed_at(postgres.url(stack)):
            assert (write(), problem_with(Database())) == ("written", "")
            failover.swap_roles()
            with psycopg.connect(postgres.url(stack), autocommit=True) as plain:
                assert write().status == 503
                assert "takes no writes" in problem_with(Database())
                failover.move_address()
                soon(lambda: write() == "written")
                assert problem_with(Database()) == ""

                with pytest.raises(psycopg.errors.ReadOnlySqlTransaction):  # The control: psycopg by itself stays.
                    plain.execute("INSERT INTO note VALUES (1)")


@pytest.fixture
def fenced(transactional_db):
    """Three pooled connections that have turned read-only, while new ones can write. Yields their backends."""
    with pointed_at(database_url(connection.settings_dict["NAME"])):
        connection.pool.open()
        with contextlib.ExitStack() as borrowed:
            pooled = [borrowed.enter_context(connection.pool.connection()) for _ in range(3)]
            backends = {each.info.backend_pid for each in pooled}
            connection.ensure_connection()
            for each in (*pooled, connection.connection):
                each.execute("SET default_transaction_read_only = on")
        yield backends
        with psycopg.connect(database_url(connection.settings_dict["NAME"]), autocommit=True) as other:
            other.execute("DROP TABLE IF EXISTS note")


def test_a_write_on_an_open_connection_that_has_turned_read_only_is_one_503(fenced):
    assert isinstance(write(), Unavailable)
    assert [write() for _ in fenced] == ["written"] * 3


def test_readiness_sees_an_open_connection_that_has_turned_read_only(fenced):
    assert "takes no writes" in problem_with(Database())
    assert problem_with(Database()) == ""


def test_a_process_that_only_reads_leaves_too(fenced):
    connection.close()
    with connection.cursor() as cursor:
        assert cursor.execute("SHOW transaction_read_only").fetchone() == ("off",)
