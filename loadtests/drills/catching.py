"""Catch a process at the worst moment. Left to chance, a fault would nearly always find it idle."""

import contextlib
from collections.abc import Iterator

import psutil

from deploy.local.application import WEB_NODES
from loadtests.processes import family
from loadtests.waiting import wait_for

from .scene import Scene

FIRST_IN_LINE = """
    SELECT client_port FROM pg_stat_activity
    WHERE application_name = 'web' AND %s = ANY(pg_blocking_pids(pid)) ORDER BY query_start LIMIT 1
"""


@contextlib.contextmanager
def worker_in_mid_checkout(scene: Scene) -> Iterator[tuple[str, psutil.Process]]:
    """A web node's name, and its worker that is next to get a stock row. It gets the row when the block ends."""
    with scene.connect() as database, database.transaction():
        database.execute("SET LOCAL idle_in_transaction_session_timeout = 0; SET LOCAL lock_timeout = 0")
        # Offers that have yet to open, so that whoever comes to wait is placing an order.
        database.execute(
            "SELECT FROM inventory_stock AS stock JOIN sales_offer AS offer ON offer.id = offer_id"
            " JOIN catalog_variant AS variant ON variant.id = variant_id"
            " WHERE sku = ANY(%s) ORDER BY offer_id FOR UPDATE OF stock",
            [scene.sale.skus[scene.current_offer() + 1 :]],
        )
        [(port,)] = wait_for("a buyer", lambda: scene.sql(FIRST_IN_LINE, database.info.backend_pid))
        yield next(
            (node, worker)
            for node in WEB_NODES
            for worker in family(scene.stack, node)
            if any(connection.laddr.port == port for connection in worker.net_connections("tcp"))
        )


def wait_for_mid_job(scene: Scene) -> None:
    """Until the tally job has written its row, and has yet to finish."""
    napping = "SELECT FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND query_start > now() - interval '0.2 s'"
    wait_for("the tally job", lambda: scene.sql(napping))
