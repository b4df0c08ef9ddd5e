import os
import signal

import psycopg
import pytest
from django.db import DatabaseError, OperationalError, connection, transaction
from psycopg_pool import ConnectionPool, PoolTimeout

from shop.infra.database.connections import SUSPECT_AFTER, Connection, check_without_round_trip
from shop.infra.refusals import Unavailable, as_refusal
from shop.infra.sockets import has_input
from tests.support.patience import wait_until


def query_after_every_connection_was_cut(check):
    url, options = os.environ["DATABASE_URL"], {"autocommit": True, "application_name": "cut"}
    with ConnectionPool(url, kwargs=options, min_size=8, timeout=3, check=check, open=True) as pool:
        pool.wait()
        with psycopg.connect(url, autocommit=True) as other:
            other.execute(
                "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE application_name = 'cut'"
            )
        with pool.connection() as fresh:
            return fresh.execute("SELECT 1").fetchone()


def test_the_first_query_after_a_restart_works():
    assert query_after_every_connection_was_cut(check_without_round_trip) == (1,)


def test_control_the_pools_own_check_runs_out_of_time():
    with pytest.raises(PoolTimeout):
        query_after_every_connection_was_cut(ConnectionPool.check_connection)


def test_migrate_bounds_the_waits_of_every_new_connection(db):
    with psycopg.connect(os.environ["DATABASE_URL"], dbname=connection.settings_dict["NAME"]) as fresh:
        names = ("lock_timeout", "statement_timeout", "idle_in_transaction_session_timeout")
        assert [fresh.execute(f"SHOW {name}").fetchone()[0] for name in names] == ["3s", "10s", "5s"]


def test_a_slow_query_is_waited_for_while_the_server_answers_others(transactional_db):
    with connection.cursor() as cursor:
        assert cursor.execute("SELECT 7 FROM pg_sleep(%s)", [SUSPECT_AFTER + 0.3]).fetchone() == (7,)


def test_a_node_gives_up_on_one_backend_that_has_hung_and_goes_on_with_another(transactional_db, monkeypatch):
    monkeypatch.setattr(Connection, "longest_wait", 0.2)
    with connection.cursor() as cursor:
        (backend,) = cursor.execute("SELECT pg_backend_pid()").fetchone()
        os.kill(backend, signal.SIGSTOP)
        try:
            with pytest.raises(OperationalError, match="stopped answering"):
                cursor.execute("SELECT 1")
        finally:
            os.kill(backend, signal.SIGCONT)
    connection.close()
    with connection.cursor() as cursor:
        assert cursor.execute("SELECT 1").fetchone() == (1,)


@pytest.mark.django_db(transaction=True)
def test_a_transaction_that_postgresql_ended_for_idling_is_an_outage_and_no_bug():
    with pytest.raises(DatabaseError) as raised, transaction.atomic(), connection.cursor() as cursor:  # noqa: PT012
        cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 10")
        wait_until(lambda: has_input(connection.connection.fileno()))
        cursor.execute("SELECT 1")
    assert "idle-in-transaction" in str(raised.value)
    assert isinstance(as_refusal(raised.value), Unavailable)
