import os

import psycopg
import pytest
from django.db import connection
from psycopg_pool import ConnectionPool, PoolTimeout

from shop.infra.database.connections import check_without_round_trip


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
