"""More buyers than the shop can serve, who keep coming whether or not it answers."""

import time
from itertools import repeat

from deploy.local import postgres
from loadtests.bench import client
from loadtests.bench.buyers import Rush, arrive
from loadtests.bench.rig import Rig
from loadtests.connections import ConnectionWatch
from loadtests.management import DemoSale
from shop.infra.open_files import allow_open_files

from .results import Overload, Speed

# At first a worker takes an overload for a burst and lets it queue. Orders are counted once it is refusing.
SECONDS, COUNTED_SECONDS = 10, 4
PAGES_A_SECOND = 10


def measure(rig: Rig, peak: Speed, *, flood: float) -> list[Overload]:
    allow_open_files(65536)
    return [_measure(rig, peak, rate) for rate in (2 * peak.rate, flood)]


def _measure(rig: Rig, peak: Speed, rate: float) -> Overload:
    sale = rig.sale()
    with ConnectionWatch(postgres.url(rig.stack)) as connections:
        end = time.perf_counter() + SECONDS
        orders, cached, other = _crowd(rig, sale, rate)
    served = sum(end - COUNTED_SECONDS < moment <= end for moment in orders.ordered_at) / COUNTED_SECONDS
    return Overload(
        peak.strategy,
        offered=orders.per_second,
        served=served,
        share_of_peak=served / peak.rate,
        served_p99_ms=orders.milliseconds(99, 201),
        refused_p99_ms=orders.milliseconds(99, 503),
        unanswered=orders.answers.total() - orders.answers[201] - orders.answers[503],
        connections_in_use=connections.mean_in_use,
        cached_page_p99_ms=cached.milliseconds(99),
        other_page_p99_ms=other.milliseconds(99),
        other_page_served_share=other.answers[200] / other.answers.total(),
        audit_is_clean=rig.audit(sale, [orders]),
    )


def _crowd(rig: Rig, sale: DemoSale, rate: float) -> list[Rush]:
    kinds = [
        (client.orders(sale, rig.buyers), rate),
        (repeat(client.page(f"/sales/{sale.sale}/")), PAGES_A_SECOND),
        (repeat(client.page("/accounts/login/")), PAGES_A_SECOND),
    ]
    return arrive(rig.port, *kinds, seconds=SECONDS)
