"""SQL statements and Redis round trips for each request, as the servers themselves count them."""

from itertools import islice

import psycopg
from django.db import connection

from deploy.local import postgres
from deploy.local.application import CELERY
from deploy.local.redis_process import ask
from loadtests.bench.buyers import rush
from loadtests.bench.rig import Rig
from loadtests.management import DemoSale
from loadtests.processes import frozen, restart

from .results import Cost

REQUESTS = 100


def prepare(rig: Rig) -> None:
    with psycopg.connect(postgres.url(rig.stack), autocommit=True) as database:
        database.execute("CREATE EXTENSION pg_stat_statements")
        database.execute("ALTER SYSTEM SET shared_preload_libraries = pg_stat_statements")
    connection.close()
    restart(rig.stack, "postgres")
    _track(rig, "none")  # Not while anything is timed.


def count_round_trips(rig: Rig) -> dict[str, Cost]:
    """The figures include the rebuild of availability, once a second."""
    sales = {"order": rig.sale(), "refusal": rig.sale(stock=0)}
    _track(rig, "top")
    with frozen(rig.stack, *CELERY):
        costs = {name: _count(rig, sale) for name, sale in sales.items()}
    _track(rig, "none")
    return costs


def _count(rig: Rig, sale: DemoSale) -> Cost:
    def reads() -> int:
        return int(ask(rig.stack.port("redis"), "INFO", "stats")["total_reads_processed"])

    rig.rush(sale, seconds=0.1, at_once=1)
    with psycopg.connect(postgres.url(rig.stack), autocommit=True) as database:
        database.execute("SELECT pg_stat_statements_reset()")
        idle, before = reads(), reads()
        rush(rig.port, sale, islice(rig.buyers, REQUESTS), at_once=1)
        round_trips = reads() - before - (before - idle)
        [(statements,)] = database.execute("SELECT sum(calls) - 1 FROM pg_stat_statements")
    return Cost(float(statements) / REQUESTS, round_trips / REQUESTS)


def _track(rig: Rig, statements: str) -> None:
    with psycopg.connect(postgres.url(rig.stack), autocommit=True) as database:
        database.execute(f"ALTER SYSTEM SET pg_stat_statements.track = '{statements}'".encode())
        database.execute("SELECT pg_reload_conf()")
