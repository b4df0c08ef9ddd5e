"""Orders a second with no past orders, and with a million."""

import argparse
import time

import psycopg

from deploy.local import postgres
from deploy.local.places import COMMAND
from loadtests.management import DemoSale

from .checkout.results import HOT, NEAR
from .checkout.speed import Pace, measure_baseline, measure_speed
from .rig import Rig, temporary_rig

GOAL, BATCH = 0.9, 50_000
# Copies of a real order and its line, so that a new column needs no change here.
COPY_ORDERS = """
    WITH sample AS (SELECT to_jsonb(orders_order) AS fields, id FROM orders_order WHERE id = %(sample)s),
    customers AS (SELECT min(id) AS first, count(*) AS many FROM accounts_user),
    made AS (
        INSERT INTO orders_order
        SELECT copy.* FROM sample, customers, generate_series(1, %(count)s) AS number,
        jsonb_populate_record(NULL::orders_order, fields || jsonb_build_object(
            'id', gen_random_uuid(), 'idempotency_key', gen_random_uuid(), 'customer_id', first + number %% many,
            'status', 'fulfilled', 'payment_status', 'paid', 'created_at', now() - number * interval '1 minute'
        )) AS copy
        RETURNING id
    )
    INSERT INTO orders_orderline
    SELECT copy.* FROM made, orders_orderline AS line, jsonb_populate_record(
        line, jsonb_build_object('id', nextval('orders_orderline_id_seq'), 'order_id', made.id)
    ) AS copy
    WHERE line.order_id = %(sample)s
"""


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog=f"{COMMAND} bench history", description=__doc__)
    parser.add_argument("--orders", type=int, default=1_000_000)
    orders = parser.parse_args(arguments).orders

    with temporary_rig() as rig:
        before = _measure(rig, "no past orders")
        fill(rig, rig.sale(), orders)
        after = _measure(rig, f"{orders:,} past orders")

    print(f"With the history, checkout runs at {after[0] / before[0]:.2f} of its speed. The aim is {GOAL}.")
    print(f"Bare Django, which the history does not touch, ran at {after[1] / before[1]:.2f}: that is the drift.")
    print(*rig.problems, sep="\n", end="")
    return int(bool(rig.problems))


def _measure(rig: Rig, label: str) -> tuple[float, float]:
    pace = Pace(runs=5, seconds=3, at_once=32)
    bare = measure_baseline(rig, pace)
    rig.run_web_nodes()
    speed = measure_speed(rig, rig.sale(), (label, NEAR, HOT), pace)
    print(f"{label}: {speed.rate:.0f} orders a second ({speed.lowest:.0f}-{speed.highest:.0f})", flush=True)
    return speed.rate, bare.rate


def fill(rig: Rig, past_sale: DemoSale, orders: int) -> None:
    sample = rig.rush(past_sale, seconds=0, at_once=1).orders[0]
    with psycopg.connect(postgres.url(rig.stack), autocommit=True, options="-c statement_timeout=0") as database:
        database.execute("SET session_replication_role = replica")  # The copies' foreign keys need no checking.
        for done in range(0, orders, BATCH):
            print(f"Writing past orders: {done:,} …", end="\r", flush=True)
            database.execute(COPY_ORDERS, {"sample": sample, "count": min(BATCH, orders - done)})
        database.execute("VACUUM ANALYZE")
        database.execute("CHECKPOINT")
    print(" " * 40, end="\r")
    time.sleep(2)
